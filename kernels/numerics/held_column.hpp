// A column that stays in the registers of a few neighbouring lanes while reflectors act on it.
#pragma once

#include "backends/device/recompute.hpp"
#include "kernels/groups/full_waves.hpp"
#include "kernels/views/matrix.hpp"

namespace mgpu {

// A group holds columns() of them at a time, and the caller has a part of the one at place(). All
// lanes of a wave make the same calls. One without a column loads none, and computes on zeros.
template <class T, int PerLane = 8> class HeldColumn {
public:
  static constexpr int per_lane = PerLane;

  __device__ static bool fits(FullWaves waves, Int rows) {
    return !waves.empty() && rows <= per_lane * target::wave_size();
  }

  __device__ HeldColumn(FullWaves waves, Int rows)
      : waves_(waves), rows_(int(rows)),
        shift_(rows <= per_lane ? 0 : 32 - __builtin_clz(unsigned(rows - 1) / per_lane)),
        part_(waves.rank & ((1 << shift_) - 1)) {}

  __device__ int columns() const { return waves_.size >> shift_; }
  __device__ int place() const { return waves_.rank >> shift_; }
  __device__ bool is_first_lane() const { return part_ == 0; }
  // Whether the caller's wave has a place from `first` up to `end`.
  __device__ bool wave_has(Offset first, Offset end) const {
    const int lanes = target::wave_size();
    return waves_.has_caller() && (waves_.rank & -lanes) >> shift_ < end &&
           (waves_.rank | (lanes - 1)) >> shift_ >= first;
  }

  // Calls visit(i, element) for the caller's rows from `first` on.
  template <class Visit> MGPU_EARLY_INLINE __device__ void for_each(int first, Visit visit) {
    const unsigned rows = mask(first, rows_);
    const int part = recomputed(part_);
#pragma unroll
    for (int e = 0; e < per_lane; ++e)
      if (has(rows, e))
        visit(part + (e << shift_), at_[e]);
  }

  // Reads the first `count` rows, and sets the rest to 0.
  __device__ void load(Vector<const T> x, int count) { read(x, mask(0, count), T(0), at_); }
  __device__ void store(Vector<T> x, int count) const {
    const unsigned rows = mask(0, count);
    T *next = x.data + recomputed(part_) * x.stride;
    const Offset step = recomputed(x.stride * (1 << shift_));
#pragma unroll
    for (int e = 0; e < per_lane; ++e, next += step)
      if (has(rows, e))
        *next = by_parts(at_[e]);
  }

  __device__ void copy(const HeldColumn &other) {
#pragma unroll
    for (int e = 0; e < per_lane; ++e)
      at_[e] = by_parts(other.at_[e]);
  }

  // The sum over the column's lanes, with the same bits in each.
  template <class Value> __device__ Value sum(Value value) const {
    return butterfly_reduce<Butterfly::near_first>(
        value, min(1 << shift_, target::wave_size()), target::wave_size(),
        [](Value own, Value other, int) { return own + other; });
  }

  // Applies I - tau v adjoint(v) to the rows from k on, where v[k] stands for 1.
  __device__ void reflect(Vector<const T> v, int k, T tau, bool is_wanted = true) {
    T elements[per_lane];
    read(v, mask(k + 1, rows_), T(1), elements);
    reflect(elements, k, tau, is_wanted);
  }
  // The same, where these lanes also hold v, with its 1.
  __device__ void reflect(const HeldColumn &v, int k, T tau) { reflect(v.at_, k, tau, true); }

private:
  MGPU_EARLY_INLINE __device__ void reflect(const T (&elements)[per_lane], int k, T tau,
                                            bool is_wanted) {
    T product = T(0);
    const unsigned rows = mask(k, rows_);
#pragma unroll
    for (int e = 0; e < per_lane; ++e)
      if (has(rows, e))
        product = multiply_add(conjugate(elements[e]), at_[e], product);
    const T factor = -tau * sum(product);
    const unsigned changed = is_wanted && tau != T(0) ? rows : 0;
#pragma unroll
    for (int e = 0; e < per_lane; ++e)
      at_[e] = select(has(changed, e), multiply_add(elements[e], factor, at_[e]), at_[e]);
  }

  // A bit for each of the caller's elements that lies from row `first` up to `end`.
  __device__ unsigned mask(int first, int end) const {
    const auto before = [&](int row) {
      return 1U << ((row - part_ + (1 << shift_) - 1) >> shift_);
    };
    return recomputed(before(end) - before(first));
  }
  __device__ static bool has(unsigned mask, int e) { return (mask >> e & 1) != 0; }

  MGPU_EARLY_INLINE __device__ void read(Vector<const T> x, unsigned rows, T otherwise,
                                         T (&elements)[per_lane]) const {
    const T *next = x.data + recomputed(part_) * x.stride;
    const Offset step = recomputed(x.stride * (1 << shift_));
#pragma unroll
    for (int e = 0; e < per_lane; ++e, next += step)
      elements[e] = has(rows, e) ? by_parts(*next) : otherwise;
#pragma unroll
    for (T &element : elements)
      element = select(x.conjugated, conjugate(element), element);
  }

  FullWaves waves_;
  int rows_, shift_, part_; // 2^shift lanes share the column
  T at_[per_lane];          // unset until a load
};

// Calls update(column) once for each column of c, which it holds meanwhile.
template <class T, class Update>
MGPU_EARLY_INLINE __device__ void update_held_columns(FullWaves waves, Matrix<T> c, Update update) {
  HeldColumn<T> column(waves, c.rows);
#pragma nounroll
  for (Offset first = 0; column.wave_has(0, c.cols - first); first += column.columns()) {
    const bool exists = first + column.place() < c.cols;
    const Vector<T> x = c.column(exists ? Int(first + column.place()) : 0);
    column.load(x, exists ? int(c.rows) : 0);
    update(column);
    column.store(x, exists ? int(c.rows) : 0);
  }
}

} // namespace mgpu

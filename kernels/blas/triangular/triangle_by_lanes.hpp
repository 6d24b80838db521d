// A small triangle in a wave or team, with a row in each lane. The waves share out the columns that
// it acts on, and each keeps a few at a time in its registers.
#pragma once

#include "kernels/groups/full_waves.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu {

template <class T> class TriangleByLanes {
public:
  static constexpr int columns = 4;
  using Elements = T[columns];

  __device__ static bool fits(FullWaves waves, const Band<const T> &a) {
    return !waves.empty() && !a.empty() && a.rows() <= target::wave_size() && a.is_full_triangle();
  }

  __device__ TriangleByLanes(FullWaves waves, const Band<const T> &a)
      : waves_(waves), is_lower_(a.is_lower()), is_unit_(a.unit), order_(int(a.rows())),
        step_(min(waves.wave().rank(), order_ - 1)),
        line_(is_lower_ ? a.matrix.row(row()) : a.matrix.row(row()).reversed()),
        diagonal_(a.unit ? T(1) : line_.value(step_)) {}

  // b = inverse(a) * b, and b = a * b. They end without a barrier.
  MGPU_EARLY_INLINE __device__ void solve(Matrix<T> b) const {
    const auto divisor = Divisor<T>::of(diagonal_);
    update(b, [&](Elements &x) MGPU_EARLY_INLINE { solve(divisor, {0, order_ - 1}, x); });
  }
  MGPU_EARLY_INLINE __device__ void multiply(Matrix<T> b) const {
    update(b, [&](Elements &x) MGPU_EARLY_INLINE { multiply({0, order_ - 1}, x); });
  }

  // Calls store(i, j, x) with the elements of inverse(a) * load, or of a * load, for a lower
  // triangle load(i, j). The result may take the place of both, since a column needs none to its
  // left.
  template <bool Solves, ThreadGroup Group>
  MGPU_EARLY_INLINE __device__ void overwrite(const Group &group, auto load, auto store) const {
    const auto divisor = Divisor<T>::of(diagonal_);
#pragma nounroll
    for (int left = 0; left < order_; left += waves_.count() * columns) {
      const int first = left + waves_.index() * columns;
      const bool works = waves_.has_caller() && first < order_;
      Elements x = {};
      if (works) {
        gather(x, first, order_, load);
        const Steps steps{is_lower_ ? first : 0, order_ - (is_lower_ ? 1 : max(1, first))};
        Solves ? solve(divisor, steps, x) : multiply(steps, x);
      }
      group.sync();
      if (works)
        scatter(x, first, order_, store);
      group.sync();
    }
  }

private:
  // The lanes whose elements reach later ones.
  struct Steps {
    int first, end;
  };

  __device__ int row() const { return is_lower_ ? step_ : order_ - 1 - step_; }

  MGPU_EARLY_INLINE __device__ void gather(Elements &x, Offset first, Int cols, auto load) const {
#pragma unroll
    for (int e = 0; e < columns; ++e)
      x[e] = first + e < cols ? load(row(), first + e) : T(0);
  }
  MGPU_EARLY_INLINE __device__ void scatter(Elements &x, Offset first, Int cols, auto store) const {
#pragma unroll
    for (int e = 0; e < columns; ++e)
      if (first + e < cols && waves_.wave().rank() < order_)
        store(row(), first + e, by_parts(x[e]));
  }

  MGPU_EARLY_INLINE __device__ void update(Matrix<T> b, auto change) const {
#pragma nounroll
    for (Offset first = waves_.index() * columns; first < b.cols && waves_.has_caller();
         first += waves_.count() * columns) {
      Elements x;
      gather(x, first, b.cols, [&](int i, Offset j) { return by_parts(b(i, j)); });
      change(x);
      scatter(x, first, b.cols, [&](int i, Offset j, T own) { b(i, j) = by_parts(own); });
    }
  }

  // sums += sign * element * source(column), from each of the lanes before the caller's in turn.
  MGPU_EARLY_INLINE __device__ void add_earlier(Steps steps, Elements &sums, bool subtracts,
                                                auto source) const {
    read_ahead<4, int>(
        steps.first, steps.end, 1, [&](int k) { return k < step_ ? by_parts(line_[k]) : T(0); },
        [&](int k, const T &stored) MGPU_EARLY_INLINE {
          const T element = select(line_.conjugated, conjugate(stored), stored);
#pragma unroll
          for (int e = 0; e < columns; ++e) {
            const T other = waves_.wave().read_lane(source(e), k & (target::wave_size() - 1));
            sums[e] = select(k < step_,
                             multiply_add(subtracts ? -element : element, other, sums[e]), sums[e]);
          }
        });
  }

  // A complex product with 1 would turn an infinity into NaN.
  __device__ bool skips_diagonal() const { return is_complex<T> && is_unit_; }

  MGPU_EARLY_INLINE __device__ void solve(const Divisor<T> &divisor, Steps steps,
                                          Elements &x) const {
    const auto solved = [&](int e) { return select(skips_diagonal(), x[e], divisor(x[e])); };
    add_earlier(steps, x, true, solved);
#pragma unroll
    for (int e = 0; e < columns; ++e)
      x[e] = solved(e);
  }

  MGPU_EARLY_INLINE __device__ void multiply(Steps steps, Elements &x) const {
    Elements given;
#pragma unroll
    for (int e = 0; e < columns; ++e) {
      given[e] = by_parts(x[e]);
      x[e] = select(skips_diagonal(), x[e], diagonal_ * x[e]);
    }
    add_earlier(steps, x, false, [&](int e) { return by_parts(given[e]); });
  }

  FullWaves waves_;
  bool is_lower_, is_unit_;
  int order_, step_; // An upper triangle's rows and columns are counted from the last.
  Vector<const T> line_;
  T diagonal_;
};

} // namespace mgpu

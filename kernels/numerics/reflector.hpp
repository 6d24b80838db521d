// Householder reflectors H = I - tau v adjoint(v), stored as in LAPACK. The first element of v is
// an implicit 1, so its place can hold another number. Nothing here needs workspace.
#pragma once

#include "kernels/numerics/held_column.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu {

template <class T> struct Reflector {
  Vector<const T> v;
  T tau;

  __device__ T at(Offset i) const { return i == 0 ? T(1) : v.value(i); }
  __device__ Reflector adjoint() const { return {v, conjugate(tau)}; }

  // x = H x
  template <ThreadGroup Group> __device__ void apply(const Group &group, Vector<T> x) const {
    if (tau == T(0))
      return;
    const auto add = [&](T sum, Offset i) { return multiply_add(conjugate(at(i)), x[i], sum); };
    const T factor = -tau * fold(group, 0, x.size, T(0), add, plus);
    for_each_index(group, 0, x.size, [&](Offset i) { x[i] = multiply_add(at(i), factor, x[i]); });
    group.sync();
  }

  template <ThreadGroup Group> __device__ void apply(const Group &group, Matrix<T> c) const {
    bound_registers<T>(group, c.rows);
    if constexpr (GroupOfLanes<Group>)
      if (const FullWaves waves(group); HeldColumn<T>::fits(waves, c.rows)) {
        update_held_columns(waves, c, [&](HeldColumn<T> &column) { column.reflect(v, 0, tau); });
        return group.sync();
      }
    for_each_line(group, c.cols, prefers_wave_per_line(group, c.cols, c.rows, c.row_stride),
                  [&](const auto &part, Int j) { apply(part, c.column(j)); });
  }
};

// A reflector, and the beta for which adjoint(H) x = (beta, 0, ..., 0).
template <class T> struct Reflection {
  Reflector<T> h;
  T beta;
};

// The scalars of larfg, from a vector's first element and the sum of squares of its tail. LAPACK's
// beta is real. A Hermitian reflector has a real tau instead, which can be recomputed from v (see
// hermitian_reflector) and so needs no storage.
template <class T> class Householder {
public:
  __device__ Householder(T first, SumOfSquares<Real<T>> tail, bool is_hermitian = false) {
    const SumOfSquares<Real<T>> all = tail.with(first);
    scale_ = safe_scale(all.root());
    const Real<T> size = all.root(scale_);
    const T alpha = first * scale_;
    const T end = -(is_hermitian ? direction(first) : T(direction(real_part(first)))) * size;
    inverse_ = size == 0 ? T(0) : divide(T(1), alpha - end);
    tau = is_hermitian ? T(size == 0 ? 2 : 1 + modulus(alpha) / size)
                       : over(end - alpha, real_part(end));
    beta = end * (1 / scale_);
  }

  // Where this is false, LAPACK's reflector is the identity: tau = 0.
  __device__ static bool is_needed(T first, SumOfSquares<Real<T>> tail) {
    return !tail.is_zero() || imaginary_part(first) != 0;
  }

  // Maps an element of the tail to its element of v.
  __device__ T operator()(T x) const { return x * scale_ * inverse_; }
  // That of x * factor, where the factor is a power of two and the product may be out of range.
  __device__ T of_scaled(Real<T> x, Real<T> factor) const {
    return inverse_ * (x * (factor * scale_));
  }

  T tau, beta;

private:
  Real<T> scale_;
  T inverse_;
};

// larfg: overwrites the tail of x with that of v, and leaves x[0] alone.
template <ThreadGroup Group, class T>
__device__ Reflection<T> generate_reflector(const Group &group, Vector<T> x,
                                            bool is_hermitian = false) {
  const T first = by_parts(x[0]);
  const auto tail = sum_of_squares<Group, T>(group, x.from(1));
  if (is_hermitian ? x.size == 1 : !Householder<T>::is_needed(first, tail))
    return {{x, T(0)}, first};
  const Householder<T> householder(first, tail, is_hermitian);
  for_each_index(group, 1, x.size, [&](Offset i) { x[i] = householder(x[i]); });
  group.sync();
  return {{x, by_parts(householder.tau)}, by_parts(householder.beta)};
}

// Recomputes the tau of a Hermitian reflector from its v.
template <ThreadGroup Group, class T>
__device__ Reflector<T> hermitian_reflector(const Group &group, Vector<const T> v) {
  const auto add = [&](Real<T> sum, Offset i) { return sum + real_part(v[i] * conjugate(v[i])); };
  return {v, T(v.size == 1 ? 0 : 2 / (1 + fold(group, 1, v.size, Real<T>(0), add, plus)))};
}

// So many reflectors act on a held column in turn. They should stay in the first level of cache.
constexpr Int reflectors_at_once = 16;

// One block of accumulate_reflectors, whose reflectors are in a's first columns. The columns go
// from right to left, since each needs the reflectors up to its own.
template <ThreadGroup Group, class T>
__device__ void accumulate_block(const Group &group, Matrix<T> a, Vector<const T> taus) {
  bound_registers<T>(group, a.rows);
  HeldColumn<T> column(FullWaves(group), a.rows);
#pragma nounroll
  for (Int end = a.cols; end > 0; end -= column.columns()) {
    const bool works = column.wave_has(0, end), exists = works && column.place() < end;
    const Int j = exists ? end - 1 - column.place() : 0;
    if (works) {
      column.load(a.column(j), j < taus.size ? 0 : int(a.rows));
      column.for_each(0, [&](int i, T &x) { x = select(i == j && j < taus.size, T(1), x); });
#pragma nounroll
      for (Int k = min(end, taus.size) - 1; k >= 0; --k)
        column.reflect(a.column(k), int(k), taus.value(k), k <= j);
    }
    if (end - column.columns() < taus.size)
      group.sync();
    if (exists)
      column.store(a.column(j), int(a.rows));
  }
}

// org2r: replaces the reflectors in a's first columns by the first columns of their product Q. The
// taus may lie on a's diagonal.
template <ThreadGroup Group, class T>
__device__ void accumulate_reflectors(const Group &group, Matrix<T> a, Vector<const T> taus) {
  for_each_element(group, a.rows, a.cols - taus.size, [&](Offset i, Offset right) {
    a(i, taus.size + right) = T(i == taus.size + right ? 1 : 0);
  });
  group.sync();
  if constexpr (GroupOfLanes<Group>)
    if (HeldColumn<T>::fits(FullWaves(group), a.rows)) {
#pragma nounroll
      for (Int end = taus.size; end > 0; end -= reflectors_at_once) {
        const Int first = max<Int>(0, end - reflectors_at_once);
        accumulate_block(group, a.block(first, first, a.rows - first, a.cols - first),
                         taus.part(first, end - first));
        for_each_element(group, first, end - first,
                         [&](Offset i, Offset j) { a(i, first + j) = T(0); });
        group.sync();
      }
      return;
    }
  for (Int k = taus.size - 1; k >= 0; --k) {
    const Reflector<T> h{a.column(k).from(k), taus.value(k)};
    h.apply(group, a.block(k, k + 1, a.rows - k, a.cols - k - 1));
    for_each_index(group, 0, a.rows, [&](Offset i) {
      a(i, k) = i < k ? T(0) : i == k ? T(1) - h.tau : -h.tau * a(i, k);
    });
    group.sync();
  }
}

// Moves reflectors that start under the diagonal one column to the right, as orgtr does, so that
// `to` without its first row and column suits accumulate_reflectors. `to` may be `from`. Its first
// column becomes 0, and its first row stays.
template <ThreadGroup Group, class T>
__device__ void shift_reflectors(const Group &group, Matrix<T> from, Matrix<T> to) {
  for_each_index(group, 1, to.rows, [&](Offset i) {
    for (Offset j = i; j > 0; --j)
      to(i, j) = by_parts(from(i, j - 1));
    to(i, 0) = T(0);
  });
  group.sync();
}

template <ThreadGroup Group, class T> __device__ void set_to_e1(const Group &group, Vector<T> x) {
  for_each_index(group, 0, x.size, [&](Offset i) { x[i] = T(i == 0 ? 1 : 0); });
  group.sync();
}

} // namespace mgpu

// The parts of a step of the factorisation that the blocked and unblocked forms share.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/indefinite/indefinite.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu::indefinite_impl {

template <class T> constexpr T mirror(Symmetry symmetry, T x) {
  return select(symmetry == Symmetry::hermitian, conjugate(x), x);
}
template <class T> constexpr T on_diagonal(Symmetry symmetry, T x) {
  return select(symmetry == Symmetry::hermitian, T(real_part(x)), x);
}

// Solves with a block of D. A pair is divided by its off-diagonal first, which dominates it.
template <class T> class PivotBlock {
public:
  __device__ PivotBlock(Matrix<const T> block, Symmetry symmetry)
      : symmetry_(symmetry), is_pair_(block.rows == 2),
        pivot_(
            Divisor<T>::of(is_pair_ ? by_parts(block(1, 0)) : on_diagonal(symmetry, block(0, 0)))),
        first_(is_pair_ ? above(on_diagonal(symmetry, block(0, 0))) : T(0)),
        second_(is_pair_ ? pivot_(on_diagonal(symmetry, block(1, 1))) : T(0)),
        inverse_determinant_(divide(T(1), first_ * second_ - T(1))) {}

  // (x, y) = inverse(D) (x, y). For a single pivot, y becomes 0.
  __device__ void solve(T &x, T &y) const {
    const T upper = above(x), lower = pivot_(y);
    x = select(is_pair_, (second_ * upper - lower) * inverse_determinant_, pivot_(x));
    y = select(is_pair_, (first_ * lower - upper) * inverse_determinant_, T(0));
  }

private:
  __device__ T above(T x) const { return x * pivot_.scale * mirror(symmetry_, pivot_.reciprocal); }

  Symmetry symmetry_;
  bool is_pair_;
  Divisor<T> pivot_;
  T first_, second_, inverse_determinant_;
};

// Counted from the step's own row.
struct Pivot {
  Int width, partner;
  bool is_zero;
};

// `column` starts at the diagonal. other(i) gives the elements of column i from the same row on.
// Ends with all its reads done.
template <ThreadGroup Group, class T, class Other>
__device__ Pivot choose_pivot(const Group &group, Vector<T> column, Symmetry symmetry,
                              bool is_reversed, Other other) {
  using R = Real<T>;
  constexpr R alpha = R(0.6403882032022076); // (1 + sqrt(17)) / 8 bounds the growth best
  const R own = abs1(on_diagonal(symmetry, by_parts(column[0])));
  const Vector<T> below = column.from(1);
  const auto best = argmax(group, is_reversed ? below.reversed() : below);
  const R in_column = below.empty() ? 0 : best.magnitude;
  if (__builtin_isnan(own) || (own == 0 && in_column == 0))
    return {1, 0, true};
  if (own >= alpha * in_column)
    return {1, 0, false};
  const Int partner = is_reversed ? below.size - best.index : best.index + 1;
  const auto element = other(partner);
  const R theirs = abs1(on_diagonal(symmetry, element(partner)));
  R in_row = 0;
  for_each_index(group, 0, column.size,
                 [&](Offset i) { in_row = larger(in_row, i == partner ? 0 : abs1(element(i))); });
  in_row = group.reduce(in_row, larger);
  if (own >= alpha * in_column * (in_column / in_row))
    return {1, 0, false};
  return {theirs >= alpha * in_row ? 1 : 2, partner, false};
}

// Swaps rows and columns p < q of a lower half. The caller synchronises.
template <Workers Group, class T>
__device__ void interchange(const Group &group, Matrix<T> a, Symmetry symmetry, Int p, Int q) {
  for_each_index(group, 0, p < q ? a.rows : 0, [&](Offset i) {
    T &one = i < p ? a(p, i) : a(i, p), &other = i == p   ? a(q, q)
                                                 : i == q ? one
                                                 : i < q  ? a(q, i)
                                                          : a(i, q);
    const Symmetry crossing = p < i && i <= q ? symmetry : Symmetry::symmetric;
    const T x = mirror(crossing, by_parts(one)), y = mirror(crossing, by_parts(other));
    one = by_parts(y);
    other = by_parts(x);
  });
}

} // namespace mgpu::indefinite_impl

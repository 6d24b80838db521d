// Parlett and Reinsch's balancing, as in gebal. The bases of the vectors start as its
// transformation, so it needs no record.
#pragma once

#include "kernels/lapack/general_eigen/geev.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu::geev_impl {

template <ThreadGroup Group, class T>
__device__ void swap_unknowns(const Group &group, const Geev<T> &op, Int p, Int q) {
  for_each_index(group, 0, op.a.rows, [&](Offset i) { swap(op.a(p, i), op.a(q, i)); });
  group.sync();
  for_each_index(group, 0, op.a.rows, [&](Offset i) {
    swap(op.a(i, p), op.a(i, q));
    if (!op.left.empty())
      swap(op.left(i, p), op.left(i, q));
    if (!op.right.empty())
      swap(op.right(i, p), op.right(i, q));
  });
  group.sync();
}

// The last row of a that is zero but for its diagonal, or -1.
template <ThreadGroup Group, class T>
__device__ Int find_isolated_row(const Group &group, Matrix<T> a) {
  Int found = -1;
  for_each_index(group, 0, a.rows, [&](Offset i) {
    Int j = 0;
    while (j < a.cols && (j == i || a(i, j) == T(0)))
      ++j;
    found = j == a.cols ? Int(i) : found;
  });
  return group.reduce(found, larger);
}

// The power of two that evens out the norms of column and row k, if that lowers their sum. `so_far`
// is the product of the earlier ones, which is bounded so that nothing overflows.
template <ThreadGroup Group, class T>
__device__ Real<T> balancing_factor(const Group &group, Matrix<T> a, Int k, Real<T> so_far) {
  using R = Real<T>;
  constexpr R bound = R(sizeof(R) == 4 ? 0x1p40 : 0x1p250);
  const R column = sum_of_squares<Group, T>(group, a.column(k)).root();
  const R row = sum_of_squares<Group, T>(group, a.row(k)).root();
  if (column == 0 || row == 0)
    return 1;
  const R wanted = square_root(row) / square_root(2 * column);
  const R factor = min(next_power_of_two(max(wanted, 1 / bound / so_far)), bound / so_far);
  return column * factor + row / factor < R(0.95) * (column + row) ? factor : 1;
}

// op.real holds the factors meanwhile.
template <ThreadGroup Group, class T>
__device__ void scale_unknowns(const Group &group, const Geev<T> &op, Int first, Int count) {
  using R = Real<T>;
  const Matrix<T> coupled = op.a.block(first, first, count, count);
  for (int sweep = 0; sweep < 100; ++sweep) {
    int is_needed = 0;
    for_each_line(group, count, count >= 16, [&](const auto &part, Int k) {
      is_needed |= balancing_factor(part, coupled, k, op.real[k]) != 1 ? 1 : 0;
    });
    if (group.reduce(is_needed, larger) == 0)
      return;
    for (Int k = 0; k < count; ++k) {
      const R factor = balancing_factor(group, coupled, k, op.real[k]);
      const Int own = first + k;
      for_each_index(group, 0, factor != 1 ? op.a.rows : 0, [&](Offset i) {
        if (i == own) {
          op.real[k] *= factor;
        } else {
          op.a(i, own) = op.a(i, own) * factor;
          op.a(own, i) = op.a(own, i) * (1 / factor);
        }
        if (!op.left.empty())
          op.left(i, own) = op.left(i, own) * (1 / factor);
        if (!op.right.empty())
          op.right(i, own) = op.right(i, own) * factor;
      });
      group.sync();
    }
  }
}

// Scales the matrix so that its squares are in range, and balances it. Returns the factor that
// undoes the first. If the matrix is not finite, that and the values are NaN.
template <ThreadGroup Group, class T>
__device__ Real<T> prepare(const Group &group, const Geev<T> &op) {
  using R = Real<T>;
  constexpr R low = SafeRange<R>::spectral_low;
  const Int n = op.a.rows;
  const R size = largest_part(group, whole(op.a), op.a);
  const R start = is_finite(size) ? 1 : __builtin_nanf("");
  for_each_index(group, 0, n, [&](Offset k) { op.real[k] = op.imaginary[k] = start; });
  for_each_element(group, op.wants_vectors() ? n : 0, n, [&](Offset i, Offset j) {
    if (!op.left.empty())
      op.left(i, j) = T(i == j ? 1 : 0);
    if (!op.right.empty())
      op.right(i, j) = T(i == j ? 1 : 0);
  });
  group.sync();
  if (!is_finite(size))
    return start;
  const R factor =
      size > 1 / low ? next_power_of_two(1 / low / size) : scale_into_range(size, low).in;
  rescale(group, whole(op.a), factor);

  // Rows that isolate a value go to the end, and then such columns to the start.
  Int first = 0, end = n;
  for (bool by_rows = true; end - first > 1;) {
    const Matrix<T> coupled = op.a.block(first, first, end - first, end - first);
    const Int found = find_isolated_row(group, by_rows ? coupled : coupled.reversed().transposed());
    if (found < 0 && !by_rows)
      break;
    if (found < 0)
      by_rows = false;
    else if (by_rows)
      swap_unknowns(group, op, found, --end);
    else
      swap_unknowns(group, op, end - 1 - found, first++);
  }
  scale_unknowns(group, op, first, end - first);
  return 1 / factor;
}

} // namespace mgpu::geev_impl

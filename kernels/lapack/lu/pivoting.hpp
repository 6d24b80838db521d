// The steps of LU with partial pivoting, and its unblocked form in memory (getf2), which serves any
// group and any size.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/lu/getrf.hpp"
#include "kernels/numerics/divisor.hpp"
#include "kernels/numerics/register_row.hpp"

namespace mgpu {
namespace lu_impl {

// A zero pivot divides by 1, as LAPACK leaves that column alone.
template <class T> __device__ Divisor<T> pivot_divisor(T pivot) {
  return Divisor<T>::of(select(pivot == T(0), T(1), pivot));
}

// With a row in each lane, a row swap moves no data: the two lanes exchange their row numbers.
template <class Index> constexpr Index place_after_swap(Index place, Index k, Index pivot_place) {
  return place == pivot_place ? k : place == k ? pivot_place : place;
}

template <ThreadGroup Group, class T>
__device__ void swap_rows(const Group &group, Matrix<T> a, Int one, Int other) {
  if (one != other)
    for_each_index(group, 0, a.cols, [&](Offset j) { swap(a(one, j), a(other, j)); });
  group.sync();
}

// One step of Gaussian elimination with the pivot a(0, 0). The multipliers replace the column under
// it.
template <ThreadGroup Group, class T>
__device__ void eliminate_first_column(const Group &group, Matrix<T> a) {
  const Divisor<T> over_pivot = pivot_divisor(a(0, 0));
  for_each_index(group, 1, a.rows, [&](Offset i) { a(i, 0) = over_pivot(a(i, 0)); });
  group.sync();
  for_each_element(group, a.rows - 1, a.cols - 1, [&](Offset below, Offset right) {
    const Offset i = 1 + below, j = 1 + right;
    a(i, j) = multiply_add(-a(i, 0), a(0, j), a(i, j));
  });
  group.sync();
}

// Factors `count` columns from `first`, swapping whole rows. Returns their info.
template <ThreadGroup Group, class T>
__device__ Int factor_columns(const Group &group, const Getrf<T> &op, Int first, Int count) {
  const Matrix<T> a = op.a;
  const Int end = first + count;
  Int info = 0;
  for (Int k = first; k < min(end, a.rows); ++k) {
    const auto best = argmax(group, a.column(k), k);
    if (best.magnitude == 0 && info == 0)
      info = k + 1;
    if (group.rank() == 0)
      op.pivots[k] = best.index + 1;
    swap_rows(group, a, k, best.index);
    eliminate_first_column(group, a.block(k, k, a.rows - k, end - k));
  }
  return info;
}

} // namespace lu_impl

template <ThreadGroup Group, class T>
__device__ Int compute_reference(const Group &group, const Getrf<T> &op) {
  return lu_impl::factor_columns(group, op, 0, op.a.cols);
}

} // namespace mgpu

// A triangular product in place. Rows are overwritten only once no other needs them: from the
// bottom for a lower triangle, and from the top for an upper one.
#pragma once

#include "kernels/blas/level2/trmv.hpp"
#include "kernels/blas/triangular/triangle_by_lanes.hpp"

namespace mgpu {
namespace level2_impl {

template <class T> __device__ T product_element(const Trmv<T> &op, Int i, Offset j) {
  const Band<const T> &a = op.a;
  T sum = a.unit ? by_parts(op.b(i, j)) : a.value(i, i) * op.b(i, j);
  const Int end = a.is_lower() ? i : a.end_col(i);
  for (Int k = a.is_lower() ? a.first_col(i) : i + 1; k < end; ++k)
    sum = multiply_add(a.value(i, k), op.b(k, j), sum);
  return sum;
}

} // namespace level2_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Trmv<T> &op) {
  if (op.b.empty())
    return 0;
  if constexpr (GroupOfLanes<Group>)
    if (const FullWaves waves(group); op.b.cols > 1 && TriangleByLanes<T>::fits(waves, op.a)) {
      TriangleByLanes<T>(waves, op.a).multiply(op.b);
      return group.sync(), 0;
    }
  const Int n = op.b.rows, down = min(n, group.size()), across = group.size() / down;
  for (Offset left = 0; left < op.b.cols; left += across)
    for (Offset done = 0; done < n; done += down) {
      const Offset step = done + group.rank() % down, j = left + group.rank() / down;
      const bool has_one = step < n && j < min<Offset>(left + across, op.b.cols);
      const Int i = Int(op.a.is_lower() ? n - 1 - step : step);
      const T product = has_one ? level2_impl::product_element(op, i, j) : T(0);
      group.sync();
      if (has_one)
        op.b(i, j) = by_parts(product);
    }
  group.sync();
  return 0;
}

} // namespace mgpu

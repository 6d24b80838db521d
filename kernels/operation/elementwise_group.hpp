// The body of operations that are IsElementwise.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/numerics/register_order.hpp"
#include "kernels/operation/operation.hpp"

namespace mgpu {

// All loads come before the stores, which may alias them.
template <int Order, class T> __device__ void assign_through_registers(const auto &op) {
  T values[Order][Order];
  const auto for_each = [&](auto visit) MGPU_EARLY_INLINE {
#pragma unroll
    for (int j = 0; j < Order; ++j)
#pragma unroll
      for (int i = 0; i < Order; ++i)
        if (i < op.a.rows() && j < op.a.cols() && op.a.contains(i, j))
          visit(i, j);
  };
  for_each([&](int i, int j) { values[j][i] = op.value(i, j); });
  for_each([&](int i, int j) { op.place(i, j) = by_parts(values[j][i]); });
}

template <ThreadGroup Group, IsElementwise Operation>
__device__ Int compute(const Group &group, const Operation &op) {
  using T = decltype(op.value(0, 0));
  if constexpr (is_thread<Group> && register_order<T> > 0)
    if (is_known_to_fit_registers<T>(max(op.a.rows(), op.a.cols())))
      return assign_through_registers<register_order<T>, T>(op), 0;
  for_each_element(group, op.a, [&](Offset i, Offset j) { op.place(i, j) = op.value(i, j); });
  group.sync();
  return 0;
}

} // namespace mgpu

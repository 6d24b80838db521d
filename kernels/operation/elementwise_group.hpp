// The body of operations that are IsElementwise.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/operation/operation.hpp"

namespace mgpu {

template <ThreadGroup Group, IsElementwise Operation>
__device__ Int compute(const Group &group, const Operation &op) {
  for_each_element(group, op.a, [&](Offset i, Offset j) { op.place(i, j) = op.value(i, j); });
  group.sync();
  return 0;
}

} // namespace mgpu

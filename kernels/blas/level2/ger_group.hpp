#pragma once

#include "kernels/blas/level2/ger.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <ThreadGroup Group, class T> __device__ Int compute(const Group &group, const Ger<T> &op) {
  if (op.alpha == T(0))
    return 0;
  for_each_element(group, op.a, [&](Offset i, Offset j) {
    op.a(i, j) = op.updated(i, j, by_parts(op.a(i, j)), op.twice);
  });
  group.sync();
  return 0;
}

} // namespace mgpu

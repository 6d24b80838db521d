#pragma once

#include "kernels/blas/level3/symm.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const SymmDiagonal<T> &blocks) {
  const Symm<T> &op = blocks.product;
  for_each_element(group, whole(op.c), [&](Offset i, Offset j) {
    const Int first = blocks.block == unbounded ? 0 : Int(i) & -blocks.block;
    const Int count = op.alpha == T(0) ? 0 : min(blocks.block, op.c.rows - first);
    T sum = T(0);
    for (Int k = first; k < first + count; ++k)
      sum = multiply_add(mirrored_value(op.a, op.symmetry, i, k), op.b(k, j), sum);
    const T old = op.beta == T(0) ? T(0) : by_parts(op.c(i, j));
    op.c(i, j) = scale_and_add(op.beta, old, op.alpha * sum);
  });
  group.sync();
  return 0;
}

} // namespace mgpu

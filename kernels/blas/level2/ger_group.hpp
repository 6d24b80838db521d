#pragma once

#include "kernels/blas/level2/ger.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <ThreadGroup Group, class T> __device__ Int compute(const Group &group, const Ger<T> &op) {
  if (op.alpha == T(0))
    return 0;
  for_each_element(group, op.a, [&](Offset i, Offset j) {
    T sum = multiply_add(op.x.value(i), op.alpha * op.y.value(j), op.a(i, j));
    if (op.twice)
      sum = multiply_add(conjugate(op.y.value(i)), conjugate(op.alpha * op.x.value(j)), sum);
    op.a(i, j) = select(op.symmetry == Symmetry::hermitian && i == j, T(real_part(sum)), sum);
  });
  group.sync();
  return 0;
}

} // namespace mgpu

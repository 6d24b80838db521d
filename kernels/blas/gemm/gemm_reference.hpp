// gemm's reference body: a dot product for each element of C.
#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute_reference(const Group &group, const Gemm<T> &op) {
  for_each_element(group, op.c.rows, op.c.cols, [&](Offset i, Offset j) {
    T sum = T(0);
    for (Int p = 0; p < op.depth(); ++p)
      sum = multiply_add(op.a.value(i, p), op.b.value(p, j), sum);
    op.c(i, j) = load_scale_and_add(op.beta, &op.c(i, j), op.alpha * sum);
  });
  group.sync();
  return 0;
}

} // namespace mgpu

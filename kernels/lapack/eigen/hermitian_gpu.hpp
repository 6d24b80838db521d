#pragma once

#include "kernels/lapack/eigen/hermitian.hpp"
#include "kernels/numerics/scaling.hpp"
#include "kernels/operation/elementwise_gpu.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const ScaledHermitianCopy<T> &op) {
  using R = Real<T>;
  const HermitianCopy<T> copy{lower_triangle(op.copy), op.half};
  const R size = largest_part(group, op.half, [&](Offset i, Offset j) { return copy.value(i, j); });
  if (!is_finite(size)) {
    for_each_index(group, 0, op.values.size, [&](Offset i) { op.values[i] = __builtin_nanf(""); });
    return op.values.size - 1;
  }
  const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
  for_each_element(group, copy.a,
                   [&](Offset i, Offset j) { copy.place(i, j) = copy.value(i, j) * scale.in; });
  if (group.rank() == 0)
    *op.factor = scale.out;
  return 0;
}

MGPU_KERNEL(copy, ElementwiseKernel<HermitianCopy<Scalar>>)
MGPU_KERNEL(scaled_copy, GridKernel<ScaledHermitianCopy<Scalar>>)

} // namespace mgpu

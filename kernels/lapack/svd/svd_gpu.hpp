#pragma once

#include "kernels/lapack/svd/svd.hpp"
#include "kernels/numerics/scaling.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const ScaledCopy<T> &op) {
  using R = Real<T>;
  const R size = largest_part(group, whole(op.source), op.source);
  if (!is_finite(size)) {
    for_each_index(group, 0, op.values.size, [&](Offset i) { op.values[i] = __builtin_nanf(""); });
    return max(op.values.size - 1, 1);
  }
  const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
  for_each_element(group, whole(op.source),
                   [&](Offset i, Offset j) { op.copy(i, j) = op.source(i, j) * scale.in; });
  if (group.rank() == 0)
    *op.factor = scale.out;
  return 0;
}

MGPU_KERNEL(scaled_copy, GridKernel<ScaledCopy<Scalar>>)

} // namespace mgpu

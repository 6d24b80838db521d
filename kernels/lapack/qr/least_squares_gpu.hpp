#pragma once

#include "kernels/lapack/qr/least_squares.hpp"
#include "kernels/numerics/scaling.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const NeedsScaling<T> &op) {
  const auto is_safe = [](Real<T> size) {
    return SafeRange<Real<T>>::low <= size && size <= SafeRange<Real<T>>::high;
  };
  const Real<T> of_a = largest_part(group, whole(op.a), op.a);
  const Real<T> of_b = largest_part(group, whole(op.b), op.b);
  return is_safe(of_a) && (is_safe(of_b) || of_b == 0) ? 0 : 1;
}

MGPU_KERNEL(needs_scaling, GridKernel<NeedsScaling<Scalar>>)

} // namespace mgpu

#pragma once

#include "kernels/lapack/qr/least_squares.hpp"
#include "kernels/lapack/qr/qr_group.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const NeedsScaling<T> &op) {
  const Real<T> of_a = largest_part(group, whole(op.a), op.a);
  const Real<T> of_b = largest_part(group, whole(op.b), op.b);
  return qr_impl::gels_needs_scaling(of_a, of_b) ? 1 : 0;
}

MGPU_KERNEL(needs_scaling, GridKernel<NeedsScaling<Scalar>>)

} // namespace mgpu

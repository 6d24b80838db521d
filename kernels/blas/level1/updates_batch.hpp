#pragma once

#include "kernels/blas/level1/updates_group.hpp"
#include "kernels/operation/pointwise_batch.hpp"

namespace mgpu {

MGPU_KERNEL(axpy, PointwiseBatchKernel<Axpy<Scalar>>)
MGPU_KERNEL(any_axpy, ProblemGroupKernel<Axpy<Scalar>>)
MGPU_KERNEL(mixed_axpy, MixedGroupKernel<Axpy<Scalar>>)
MGPU_KERNEL(scal, PointwiseBatchKernel<Scal<Scalar>>)
MGPU_KERNEL(any_scal, ProblemGroupKernel<Scal<Scalar>>)
MGPU_KERNEL(mixed_scal, MixedGroupKernel<Scal<Scalar>>)
MGPU_KERNEL(copy, PointwiseBatchKernel<Copy<Scalar>>)
MGPU_KERNEL(any_copy, ProblemGroupKernel<Copy<Scalar>>)
MGPU_KERNEL(mixed_copy, MixedGroupKernel<Copy<Scalar>>)

} // namespace mgpu

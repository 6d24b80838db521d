#pragma once

#include "kernels/blas/level1/updates_group.hpp"
#include "kernels/operation/pointwise_batch.hpp"

namespace mgpu {

MGPU_KERNEL(axpy, PointwiseBatchKernel<Axpy<Scalar>>)
MGPU_KERNEL(any_axpy, ProblemGroupKernel<Axpy<Scalar>>)
MGPU_KERNEL(scal, PointwiseBatchKernel<Scal<Scalar>>)
MGPU_KERNEL(any_scal, ProblemGroupKernel<Scal<Scalar>>)
MGPU_KERNEL(copy, PointwiseBatchKernel<Copy<Scalar>>)
MGPU_KERNEL(any_copy, ProblemGroupKernel<Copy<Scalar>>)

} // namespace mgpu

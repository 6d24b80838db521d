#pragma once

#include "kernels/blas/extensions/geam_group.hpp"
#include "kernels/operation/pointwise_batch.hpp"

namespace mgpu {

MGPU_KERNEL(dgmm, PointwiseBatchKernel<Dgmm<Scalar>>)
MGPU_KERNEL(any_dgmm, ProblemGroupKernel<Dgmm<Scalar>>)
MGPU_KERNEL(mixed_dgmm, MixedGroupKernel<Dgmm<Scalar>>)

} // namespace mgpu

#pragma once

#include "kernels/blas/level2/ger_group.hpp"
#include "kernels/operation/pointwise_batch.hpp"

namespace mgpu {

MGPU_KERNEL(ger, PointwiseBatchKernel<Ger<Scalar>>)
MGPU_KERNEL(any_ger, ProblemGroupKernel<Ger<Scalar>>)
MGPU_KERNEL(mixed_ger, MixedGroupKernel<Ger<Scalar>>)

} // namespace mgpu

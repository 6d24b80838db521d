#pragma once

#include "kernels/auxiliary/find_extremes.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu {

MGPU_KERNEL(elements, ElementwiseKernel<FindExtremes<Scalar>>)

} // namespace mgpu

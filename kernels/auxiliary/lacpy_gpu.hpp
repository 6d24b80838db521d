#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu {

MGPU_KERNEL(elements, ElementwiseKernel<Lacpy<Scalar>>)
MGPU_KERNEL(set, ElementwiseKernel<Laset<Scalar>>)
MGPU_KERNEL(rescale, ElementwiseKernel<Rescale<Scalar>>)

} // namespace mgpu

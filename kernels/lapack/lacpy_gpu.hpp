#pragma once

#include "kernels/elementwise_gpu.hpp"
#include "kernels/lapack/lacpy.hpp"

namespace mgpu {

MGPU_KERNEL(elements, ElementwiseKernel<Lacpy<Scalar>>)
MGPU_KERNEL(set, ElementwiseKernel<Laset<Scalar>>)
MGPU_KERNEL(rescale, ElementwiseKernel<Rescale<Scalar>>)

} // namespace mgpu

#pragma once

#include "kernels/elementwise_gpu.hpp"
#include "kernels/lapack/screen.hpp"

namespace mgpu {

MGPU_KERNEL(elements, ElementwiseKernel<Screen<Scalar>>)

} // namespace mgpu

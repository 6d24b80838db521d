#pragma once

#include "kernels/elementwise_gpu.hpp"
#include "kernels/lapack/screen.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Screen<T> &op, Int * /*info*/) {
  launch_elementwise(queue, op);
}

MGPU_KERNEL(elements, ElementwiseKernel<Screen<Scalar>>)

} // namespace mgpu

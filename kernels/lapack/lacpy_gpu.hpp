#pragma once

#include "kernels/elementwise_gpu.hpp"
#include "kernels/lapack/lacpy.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Lacpy<T> &op, Int * /*info*/) {
  launch_elementwise(queue, op);
}

MGPU_KERNEL(elements, ElementwiseKernel<Lacpy<Scalar>>)

} // namespace mgpu

#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Lacpy<T> &op, Int * /*info*/) {
  const bool by_rows = whole(op.b).lies_by_rows();
  launch_elementwise(queue, op, by_rows, by_rows != op.a.lies_by_rows());
}

MGPU_KERNEL(elements, ElementwiseKernel<Lacpy<Scalar>>)
MGPU_KERNEL(set, ElementwiseKernel<Laset<Scalar>>)
MGPU_KERNEL(rescale, ElementwiseKernel<Rescale<Scalar>>)

} // namespace mgpu

#pragma once

#include "kernels/blas/extensions/geam.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu {

template <class T> constexpr int loads_of_value<Geam<T>> = 2;
template <class T> constexpr int loads_of_value<Dgmm<T>> = 2;

template <class T> void plan(Queue &queue, const Geam<T> &op, Int * /*info*/) {
  const bool by_rows = whole(op.c).lies_by_rows();
  const auto lies_across = [&](T factor, Band<const T> input) {
    return factor != T(0) && input.lies_by_rows() != by_rows;
  };
  launch_elementwise(queue, op, by_rows,
                     lies_across(op.alpha, op.a) || lies_across(op.beta, whole(op.b)));
}

MGPU_KERNEL(sum, ElementwiseKernel<Geam<Scalar>>)
MGPU_KERNEL(diagonal, ElementwiseKernel<Dgmm<Scalar>>)

} // namespace mgpu

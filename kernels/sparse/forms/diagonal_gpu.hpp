#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/sparse/forms/diagonal_group.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const TakeDiagonal<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  sparse_impl::launch_by_rows(queue, forms_impl::DiagonalOfRow<T>{{}, op}, op.a.entries);
}

MGPU_KERNEL(reference, GridKernel<TakeDiagonal<Scalar>>)
MGPU_ROW_KERNELS(sum, forms_impl::DiagonalOfRow<Scalar>)

} // namespace mgpu

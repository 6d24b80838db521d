// A triangular product on a whole GPU: gemv on a copy of each column.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/level2/gemv.hpp"
#include "kernels/blas/level2/trmv_group.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Trmv<T> &op, Int *info) {
  if (queue.reference || op.b.empty())
    return launch_as_grid(queue, op, info);
  const Workspace<T> memory(queue, size_t(op.b.rows) * op.b.cols, Contents::any);
  const Matrix<T> copy{memory.data(), op.b.rows, op.b.cols, 1, op.b.rows};
  enqueue(queue, Lacpy<T>{whole(op.b), copy});
  for (Int j = 0; j < op.b.cols; ++j)
    enqueue(queue, Gemv<T>{T(1), op.a, Symmetry::none, copy.column(j), T(0), op.b.column(j)});
}

MGPU_KERNEL(reference, GridKernel<Trmv<Scalar>>)

} // namespace mgpu

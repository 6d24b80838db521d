// A band too wide for shared memory has enough work in each column for the whole grid.
#pragma once

#include "kernels/lapack/banded/band_lu_group.hpp"
#include "kernels/lapack/banded/narrow_band.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Gbtrf<T> &op, Int *info) {
  if (queue.reference || !NarrowGbtrf<T>{op}.fits(queue.gpu))
    launch_as_grid(queue, op, info);
  else
    enqueue(queue, NarrowGbtrf<T>{op}, info);
}

template <class T> void plan(Queue &queue, const BandElimination<T> &op, Int *info) {
  const NarrowElimination<T> narrow{op};
  if (queue.reference || op.lu.below > narrow.widest || op.b.cols > 32 * queue.processors)
    launch_as_grid(queue, op, info);
  else if (op.lu.below > 0)
    enqueue(queue, narrow);
}

MGPU_KERNEL(wide, GridKernel<Gbtrf<Scalar>>)
MGPU_KERNEL(wide_elimination, GridKernel<BandElimination<Scalar>>)

} // namespace mgpu

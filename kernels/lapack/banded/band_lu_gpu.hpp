// Chooses among the whole GPU's ways with a band's LU.
#pragma once

#include "kernels/lapack/banded/band_lu_group.hpp"
#include "kernels/lapack/banded/narrow_band.hpp"
#include "kernels/lapack/banded/wide_lu.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Gbtrf<T> &op, Int *info) {
  const NarrowGbtrf<T> narrow{op};
  if (queue.reference)
    launch_as_grid(queue, op, info);
  else if (narrow.fits(queue.gpu))
    enqueue(queue, narrow, info);
  else
    banded_impl::factor_wide_band(queue, op, narrow.band(), info);
}

template <class T> void plan(Queue &queue, const BandElimination<T> &op, Int *info) {
  const NarrowElimination<T> narrow{op};
  if (queue.reference || op.lu.below > narrow.widest || op.b.cols > 32 * queue.processors)
    launch_as_grid(queue, op, info);
  else if (op.lu.below > 0)
    enqueue(queue, narrow);
}

MGPU_KERNEL(reference, GridKernel<Gbtrf<Scalar>>)
MGPU_KERNEL(widen, banded_impl::WidenBandKernel<Scalar>)
MGPU_KERNEL(restore, banded_impl::RestoreBandKernel<Scalar>)
MGPU_KERNEL(wide_elimination, GridKernel<BandElimination<Scalar>>)

} // namespace mgpu

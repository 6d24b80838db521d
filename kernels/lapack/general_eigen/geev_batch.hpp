#pragma once

#include "kernels/lapack/general_eigen/geev_group.hpp"
#include "kernels/lapack/one_by_one.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {

// The whole GPU's iteration is serial too, and so gains less than in the other problems.
template <class T> void plan(Queue &queue, const Batch<Geev<T>> &batch, Int *infos) {
  const Int n = batch.model.order();
  if (is_faster_one_by_one(queue, n, n, 16 * batch.problems.count))
    enqueue_one_by_one(queue, batch, infos);
  else
    launch_by_order(queue, batch, infos);
}

MGPU_KERNEL(groups, ProblemGroupKernel<Geev<Scalar>>)

} // namespace mgpu

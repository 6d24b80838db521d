// Batched Hermitian eigenproblems: Jacobi's method for small ones, and else the QR iteration.
#pragma once

#include "kernels/lapack/eigen/hermitian.hpp"
#include "kernels/lapack/jacobi/eigen_shared.hpp"
#include "kernels/lapack/one_by_one.hpp"

namespace mgpu {
namespace eigen_impl {

// Returns false if the problems do not fit.
template <int Threads, class T>
bool try_jacobi(Queue &queue, const Batch<Syev<T>> &batch, Int *infos) {
  using Kernel = jacobi_impl::JacobiEigenKernel<T, Threads>;
  const Int n = batch.model.order();
  const int lanes = n > 1 ? Kernel::lanes_for(n, Kernel::elements_for(n)) : 0;
  launch_batch<Kernel>(queue, batch, infos, Kernel::width_for(n, lanes), lanes);
  return lanes > 0;
}

} // namespace eigen_impl

template <class T> void plan(Queue &queue, const Batch<HermitianEigen<T>> &batch, Int *infos) {
  const Batch<Syev<T>> unblocked = batch.with(batch.model.problem);
  const Int n = unblocked.model.order();
  if (eigen_impl::try_jacobi<64>(queue, unblocked, infos) ||
      eigen_impl::try_jacobi<256>(queue, unblocked, infos))
    return;
  if (is_faster_one_by_one(queue, n, n, batch.problems.count))
    enqueue_one_by_one(queue, batch, infos);
  else
    enqueue(queue, unblocked, infos);
}

template <class T> void plan(Queue &queue, const Batch<Sygv<T>> &batch, Int *infos) {
  const Int n = batch.model.b.rows();
  if (is_faster_one_by_one(queue, n, n, batch.problems.count))
    return enqueue_one_by_one(queue, batch, infos);
  StepsOfBatch then{queue, batch.problems, infos};
  batch.model.steps(then);
}

MGPU_KERNEL(small, jacobi_impl::JacobiEigenKernel<Scalar, 64>)
MGPU_KERNEL(medium, jacobi_impl::JacobiEigenKernel<Scalar, 256>)

} // namespace mgpu

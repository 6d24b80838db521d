// Batched singular value decompositions: Jacobi's method for small ones, and else the QR iteration.
#pragma once

#include "kernels/lapack/jacobi/svd_shared.hpp"
#include "kernels/lapack/one_by_one.hpp"
#include "kernels/lapack/svd/svd.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Batch<Svd<T>> &batch, Int *infos) {
  using Kernel = jacobi_impl::JacobiSvdKernel<T>;
  const Gesvd<T> op = batch.model.problem.as_tall();
  const Int m = op.a.rows, n = op.a.cols;
  if (op.a.empty())
    return;
  const int lanes = op.u.cols > n ? 0 : Kernel::lanes_for(n, Kernel::elements_for(m, n));
  if (lanes == 0 && is_faster_one_by_one(queue, m, n, batch.problems.count))
    return enqueue_one_by_one(queue, batch, infos);
  const Workspace<Int> is_done(queue, lanes > 0 ? batch.problems.count : 0, Contents::any);
  Batch<Gesvd<T>> rest = batch.with(batch.model.problem);
  if (lanes > 0) {
    constexpr int marks = Problems::most_arrays - 1; // in place of the superdiagonal
    auto marked = batch.with(jacobi_impl::JacobiSvd<T>{op.a, op.values, op.u, op.vt.transposed(),
                                                       ArrayTag{marks}.as<Int>()});
    marked.problems.arrays[marks] = {uintptr_t(is_done.data()), sizeof(Int), nullptr};
    launch_batch<Kernel>(queue, marked, infos, Kernel::width_for(n, lanes), lanes);
    rest.problems.skip_if = is_done.data();
  }
  enqueue(queue, rest, infos);
}

MGPU_KERNEL(jacobi, jacobi_impl::JacobiSvdKernel<Scalar>)

} // namespace mgpu

// Inverses of a batch, as solves with the identity. Those with the transpose make X A - I small, as
// in LAPACK.
#pragma once

#include "kernels/lapack/inverse/inverse_group.hpp"
#include "kernels/lapack/inverse/inverse_registers.hpp"
#include "kernels/lapack/lu/getrs_batch.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {
namespace inverse_impl {

// Moves the factors to workspace, and leaves the identity. A thread has an element.
template <class T> struct SwapForIdentity {
  Matrix<T> a, copy;

  constexpr void arrays(auto visit) { visit(a.data, copy.data); }
};

template <class T> struct SwapForIdentityKernel : BatchKernel<SwapForIdentity<T>> {
  template <Gpu> __device__ void run() const {
    if (!this->slice.has(this->problem()))
      return;
    const SwapForIdentity<T> op = this->slice.of(this->model, this->problem());
    const unsigned along = this->rank() % unsigned(op.a.rows),
                   line = this->rank() / unsigned(op.a.rows);
    const unsigned i = op.a.row_stride == 1 ? along : line, j = op.a.row_stride == 1 ? line : along;
    op.copy(i, j) = by_parts(op.a(i, j));
    op.a(i, j) = T(i == j ? 1 : 0);
  }
};

template <class T> using SmallInverseKernel = BlockInverseKernel<T, most_tiles<T> / 2>;
template <class T> using MediumInverseKernel = BlockInverseKernel<T, most_tiles<T> - 2>;
template <class T> using LargeInverseKernel = BlockInverseKernel<T, most_tiles<T>>;

// Returns false if the matrices are too large for the kernel.
template <class Kernel, class T>
bool try_block_inverse(Queue &queue, Batch<Getri<T>> batch, Int *infos) {
  if (batch.model.lu.rows > Kernel::order)
    return false;
  enqueue(queue, batch.with(FindZero<T>{batch.model.lu.diagonal()}), infos);
  batch.problems.skip_if = infos;
  launch_batch<Kernel>(queue, batch, infos, Kernel::threads);
  return true;
}

} // namespace inverse_impl

template <class T> void plan(Queue &queue, const Batch<Getri<T>> &batch, Int *infos) {
  const Getri<T> &op = batch.model;
  const Int n = op.lu.rows;
  if (n <= inverse_impl::SegmentInverseKernel<T>::order)
    return launch_batch<inverse_impl::SegmentInverseKernel<T>>(queue, batch, infos,
                                                               n > 0 ? Segment::width_for(n) : 0);
  if (n <= 32) {
    SmallSolve<T> solve =
        in_one_pass(Getrs<T>{Transpose::plain, op.lu, op.pivots, op.lu.transposed()});
    solve.inverts = true;
    return enqueue(queue, batch.with(solve), infos);
  }
  if (inverse_impl::try_block_inverse<inverse_impl::SmallInverseKernel<T>>(queue, batch, infos) ||
      inverse_impl::try_block_inverse<inverse_impl::MediumInverseKernel<T>>(queue, batch, infos) ||
      inverse_impl::try_block_inverse<inverse_impl::LargeInverseKernel<T>>(queue, batch, infos))
    return;
  constexpr int copies = Problems::most_arrays - 1;
  const Offset pitch = divide_up(n, 4) * 4, size = pitch * n;
  const Offset at_once =
      min(batch.problems.count, divide_up<Offset>(2 * queue.cached_elements<T>(), size));
  const Workspace<T> memory(queue, at_once * size, Contents::any);
  const bool by_columns = op.lu.row_stride == 1;
  const Matrix<T> copy{ArrayTag{copies}.as<T>(), n, n, by_columns ? 1 : pitch,
                       by_columns ? pitch : 1};
  for (Offset first = 0; first < batch.problems.count; first += at_once) {
    StepsOfBatch then{queue, batch.problems.slice(first, at_once), infos + first};
    then.problems.arrays[copies] = {uintptr_t(memory.data()), size * Offset(sizeof(T)), nullptr};
    then(FindZero<T>{op.lu.diagonal()});
    launch_batch<inverse_impl::SwapForIdentityKernel<T>>(
        queue, Batch<inverse_impl::SwapForIdentity<T>>{{op.lu, copy}, then.problems}, nullptr,
        Offset(n) * n);
    then(Getrs<T>{Transpose::plain, copy, op.pivots, op.lu.transposed()});
  }
}

MGPU_KERNEL(swap_for_identity, inverse_impl::SwapForIdentityKernel<Scalar>)
MGPU_KERNEL(tiny, inverse_impl::SegmentInverseKernel<Scalar>)
MGPU_KERNEL(small, inverse_impl::SmallInverseKernel<Scalar>)
MGPU_KERNEL(medium, inverse_impl::MediumInverseKernel<Scalar>)
MGPU_KERNEL(large, inverse_impl::LargeInverseKernel<Scalar>)
MGPU_KERNEL(find_zero, ProblemGroupKernel<FindZero<Scalar>>)

} // namespace mgpu

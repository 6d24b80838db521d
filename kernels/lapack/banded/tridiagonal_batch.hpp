// Batched gtsv: a thread for each system, in shared memory where a few fit.
#pragma once

#include "kernels/lapack/banded/tridiagonal_group.hpp"
#include "kernels/operation/batch_kernel.hpp"
#include "kernels/operation/staging.hpp"

namespace mgpu {
namespace banded_impl {

template <class T> struct StagedGtsvKernel : StagedKernel<Gtsv<T>, 32 << 10> {
  Stage<T> operands[4]; // the three diagonals, and b

  template <Gpu> __device__ void run() const {
    constexpr int threads = StagedGtsvKernel::threads;
    char *const memory = this->memory();
    const int thread = target::block_rank(), problems = this->problems();
    const bool takes_part = thread < problems && this->slice.has(this->problem(thread));
    if (thread < problems) {
      const Gtsv<T> own = this->slice.of(this->model, this->problem(thread));
      T *const addresses[] = {own.a.below, own.a.diagonal, own.a.above, own.b.data};
#pragma unroll
      for (int each = 0; each < 4; ++each)
        operands[each].address(memory, thread) = takes_part ? addresses[each] : nullptr;
    }
    target::block_barrier();
#pragma unroll
    for (const Stage<T> &operand : operands)
      operand.template load<threads>(memory, problems);
    target::block_barrier();
    if (takes_part) {
      const auto staged = [&](int each) { return operands[each].matrix(memory, thread); };
      const Matrix<T> b = this->model.b;
      const Gtsv<T> own{{staged(0).data, staged(1).data, staged(2).data, b.rows},
                        staged(3).view(b.rows, b.cols)};
      this->slice.report(this->problem(thread), compute(Thread{}, own));
    }
    target::block_barrier();
#pragma unroll
    for (const Stage<T> &operand : operands)
      operand.template store<threads>(memory, problems);
  }
};

} // namespace banded_impl

template <class T> void plan(Queue &queue, const Batch<Gtsv<T>> &batch, Int *infos) {
  const Gtsv<T> &op = batch.model;
  if (op.a.order == 0)
    return;
  const auto diagonal = [](Int size) { return Stage<T>::of({nullptr, size, 1, 1, 0}); };
  const Stage<T> beside = diagonal(op.a.order - 1);
  banded_impl::StagedGtsvKernel<T> kernel{
      {op}, {beside, diagonal(op.a.order), beside, Stage<T>::of(op.b)}};
  auto &[below, middle, above, b] = kernel.operands;
  if (op.b.cols <= 8 && kernel.arrange(kernel.threads, below, middle, above, b) &&
      kernel.problems_each > 1)
    launch_staged(queue, kernel, batch, infos);
  else
    launch_batch<ProblemGroupKernel<Gtsv<T>>>(queue, batch, infos,
                                              op.b.cols <= 8 ? 1 : traits_of(queue.gpu).wave_size);
}

MGPU_KERNEL(staged, banded_impl::StagedGtsvKernel<Scalar>)
MGPU_KERNEL(any, ProblemGroupKernel<Gtsv<Scalar>>)

} // namespace mgpu

// Batched gtsv. A block has a few systems in shared memory, or else one where it is. Several
// threads share each, unless it is short or needs row swaps.
#pragma once

#include "kernels/lapack/tridiagonal/shared_system.hpp"
#include "kernels/lapack/tridiagonal/staged_system.hpp"
#include "kernels/operation/batch_kernel.hpp"
#include "kernels/operation/staging.hpp"

namespace mgpu {
namespace tridiagonal_impl {

// Its infos tell which systems are done. The others would leave all but one of its threads idle.
template <class T, int Threads> struct LongGtsvKernel : BatchKernel<Gtsv<T>, Threads> {
  static constexpr int threads = Threads;
  using System = SharedSystem<T, threads>;
  static constexpr int bytes = sizeof(typename System::Scratch);

  static constexpr BlockShape shape(Gpu) {
    return {threads, bytes, false, (sizeof(T) == 16 ? 512 : 1024) / threads};
  }

  template <Gpu> __device__ void run() const {
    const unsigned problem = target::block_index();
    const Gtsv<T> op = this->slice.of(this->model, problem);
    // An odd length spreads the threads' loads over the cache's banks.
    const System system(op, divide_up<Int>(op.a.order, threads) | 1, target::block_rank(),
                        target::block_memory<bytes>());
    const bool is_done = !this->slice.has(problem) || system.solve();
    if (target::block_rank() == 0)
      this->slice.infos[problem] = is_done;
  }
};

template <class T> void solve_long(Queue &queue, Batch<Gtsv<T>> batch, Int *infos) {
  const Workspace<Int> are_done(queue, batch.problems.count, Contents::any);
  if (batch.model.a.order <= 7 * 128) // where more threads would have only a few rows for each scan
    launch_batch<LongGtsvKernel<T, 128>>(queue, batch, are_done.data(), 128);
  else
    launch_batch<LongGtsvKernel<T, 512>>(queue, batch, are_done.data(), 512);
  batch.problems.skip_if = are_done.data();
  launch_batch<ProblemGroupKernel<Gtsv<T>>>(queue, batch, infos, 1);
}

template <class T> struct StagedSystems : StagedKernel<Gtsv<T>, 32 << 10> {
  Stage<T> operands[4]; // the three diagonals, and b
  int chunk_length = 0;
};

template <class T, bool IsShared> struct StagedGtsvKernel : StagedSystems<T> {
  static constexpr int threads = StagedSystems<T>::threads, staged_bytes = 32 << 10;
  static constexpr int bytes =
      staged_bytes + (IsShared ? sizeof(typename SharedSystem<T, threads>::Scratch) : 0);

  static constexpr BlockShape shape(Gpu) {
    return {threads, bytes, false, sizeof(T) == 16 ? 5 : 6};
  }

  template <Gpu> __device__ void run() const {
    char *const memory = static_cast<char *>(target::block_memory<bytes>());
    const auto &operands = this->operands;
    const int thread = target::block_rank(), problems = this->problems();
    if (thread < problems) {
      const bool takes_part = this->slice.has(this->problem(thread));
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
    const Matrix<T> b = this->model.b;
    const int chunks = IsShared ? divide_up(int(b.rows), this->chunk_length) : 1,
              own = min(thread / chunks, problems - 1);
    const auto staged = [&](int each) { return operands[each].matrix(memory, own); };
    const Gtsv<T> op{{staged(0).data, staged(1).data, staged(2).data, b.rows},
                     staged(3).view(b.rows, b.cols)};
    const int rank = thread < problems * chunks && this->slice.has(this->problem(own))
                         ? thread - own * chunks
                         : -1;
    const bool is_solved =
        IsShared &&
        SharedSystem<T, threads>(op, this->chunk_length, rank, memory + staged_bytes).solve();
    const StagedSystem<T> alone{op.a.below, op.a.diagonal, op.a.above,
                                staged(3),  int(b.rows),   int(b.cols)};
    if (!is_solved && rank == 0)
      this->slice.report(this->problem(own), alone.solve());
    target::block_barrier();
#pragma unroll
    for (const Stage<T> &operand : operands)
      operand.template store<threads>(memory, problems);
  }
};

} // namespace tridiagonal_impl

template <class T> void plan(Queue &queue, const Batch<Gtsv<T>> &batch, Int *infos) {
  const Gtsv<T> &op = batch.model;
  if (op.a.order == 0)
    return;
  using namespace tridiagonal_impl;
  if (op.b.cols > 8 || op.b.cols == 0)
    return launch_batch<ProblemGroupKernel<Gtsv<T>>>(queue, batch, infos,
                                                     traits_of(queue.gpu).wave_size);
  const auto diagonal = [](Int size) { return Stage<T>::of({nullptr, size, 1, 1, 0}); };
  const Stage<T> beside = diagonal(op.a.order - 1);
  StagedSystems<T> kernel{{op}, {beside, diagonal(op.a.order), beside, Stage<T>::of(op.b)}};
  auto &[below, middle, above, b] = kernel.operands;
  if (!kernel.arrange(divide_up<Offset>(batch.problems.count, queue.processors), below, middle,
                      above, b))
    return solve_long(queue, batch, infos);
  // An odd length avoids bank conflicts. Short systems do not repay the chunks' trials.
  const int order = int(op.a.order);
  kernel.chunk_length = max(5, divide_up(order, kernel.threads / kernel.problems_each) | 1);
  if (order > (sizeof(T) == 4 ? 80 : 48))
    launch_staged(queue, StagedGtsvKernel<T, true>{kernel}, batch, infos);
  else
    launch_staged(queue, StagedGtsvKernel<T, false>{kernel}, batch, infos);
}

MGPU_KERNEL(short, tridiagonal_impl::StagedGtsvKernel<Scalar, false>)
MGPU_KERNEL(shared, tridiagonal_impl::StagedGtsvKernel<Scalar, true>)
MGPU_KERNEL(medium, tridiagonal_impl::LongGtsvKernel<Scalar, 128>)
MGPU_KERNEL(long, tridiagonal_impl::LongGtsvKernel<Scalar, 512>)
MGPU_KERNEL(any, ProblemGroupKernel<Gtsv<Scalar>>)

} // namespace mgpu

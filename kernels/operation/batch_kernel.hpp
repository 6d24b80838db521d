// A batch by an operation's body for groups. For the size of a problem's group, the operation has
//   order()          its largest side, or
//   loose_threads()  how many it keeps busy, if none of them needs another's results.
#pragma once

#include "kernels/groups/full_waves.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {

// A thread, a wave or a block, so that one kernel serves all sizes. Loose threads may be any
// number.
struct ProblemGroup : Waves<ProblemGroup> {
  static constexpr int most = 128;

  __device__ ProblemGroup(int rank, int size, bool is_loose)
      : Waves(rank, size), is_loose_(is_loose) {}
  __device__ static void wait() { target::block_barrier(); }
  __device__ void sync() const {
    if (!is_loose_ && size() == most)
      wait();
    else if (!is_loose_)
      wave().sync();
  }

private:
  bool is_loose_;
};
static_assert(ThreadGroup<ProblemGroup>);

template <class Operation> struct ProblemGroupKernel;
template <template <class> class Operation, class T>
struct ProblemGroupKernel<Operation<T>> : BatchKernel<Operation<T>, ProblemGroup::most> {
  static constexpr BlockShape shape(Gpu) {
    return ProblemGroupKernel::with_registers(registers_for<T>);
  }

  template <Gpu> __device__ void run() const {
    const unsigned problem = this->problem();
    if (!this->slice.has(problem))
      return;
    const ProblemGroup group(this->rank(), int(this->threads_each), IsLoose<Operation<T>>);
    const Int info = compute(group, this->slice.of(this->model, problem));
    if (group.rank() == 0)
      this->slice.report(problem, info);
  }
};

template <template <class> class Operation, class T>
void launch_by_order(Queue &queue, const Batch<Operation<T>> &batch, Int *infos) {
  const Int order = batch.model.order();
  const int size = order <= queue.tuned<T>(Knob::batch_thread_order, 8) ? 1
                   : order <= queue.tuned<T>(Knob::batch_wave_order, 32)
                       ? traits_of(queue.gpu).wave_size
                       : ProblemGroup::most;
  launch_batch<ProblemGroupKernel<Operation<T>>>(queue, batch, infos, size);
}

template <HasOrder Operation> void plan(Queue &queue, const Batch<Operation> &batch, Int *infos) {
  launch_by_order(queue, batch, infos);
}

template <IsLoose Operation>
void launch_loose(Queue &queue, const Batch<Operation> &batch, Int *infos) {
  launch_batch<ProblemGroupKernel<Operation>>(queue, batch, infos,
                                              min(batch.model.loose_threads(), 1 << 22));
}

template <IsLoose Operation> void plan(Queue &queue, const Batch<Operation> &batch, Int *infos) {
  launch_loose(queue, batch, infos);
}

// The same for mixed sizes, of operations that have no info.
template <class Operation>
struct MixedGroupKernel : BatchKernel<Operation, ProblemGroup::most, MixedSlice<Operation>> {
  ResultOf<Operation> *results;

  template <Gpu> __device__ void run() const {
    const unsigned member = this->problem();
    if (!this->slice.has(member))
      return;
    const ProblemGroup group(this->rank(), int(this->threads_each), IsLoose<Operation>);
    [[maybe_unused]] const auto result = compute(group, this->slice.of(this->model, member));
    if constexpr (HasResult<Operation>)
      if (group.rank() == 0)
        results[this->slice.members[member].place] = by_parts(result);
  }
};

template <class Operation>
void plan(Queue &queue, const MixedBatch<Operation> &batch, ResultOf<Operation> *results) {
  constexpr Int elements_each = 8; // of a loose thread, at most
  const Int threads = IsLoose<Operation>  ? batch.order * batch.order / elements_each
                      : batch.order <= 32 ? traits_of(queue.gpu).wave_size
                                          : ProblemGroup::most;
  launch_batch<MixedGroupKernel<Operation>>(queue, batch, nullptr, threads, results);
}

} // namespace mgpu

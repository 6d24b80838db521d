// The base of batch kernels, their launch, and batches of operations that are made of steps.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/operation/mixed_batch.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

// The problems of one launch, with their arrays in the order of the model's arrays().
struct BatchSlice {
  static constexpr bool is_uniform = true;
  Problems problems;
  Int *infos;

  __device__ bool has(unsigned problem) const {
    return problem < problems.count && (!problems.skip_if || problems.skip_if[problem] == 0);
  }

  // The operation of one problem, with real addresses. Threads past the end of the batch repeat the
  // last problem, so that all reach the barriers and shuffles.
  template <class Operation> __device__ Operation of(Operation model, unsigned problem) const {
    problem = min(problem, unsigned(problems.count) - 1);
    const BatchArray *array = problems.arrays;
    const auto move = [&]<class T>(T *&address) {
      const uintptr_t step = array->list ? array->list[problem] : problem * array->stride;
      address = target::in_global_memory<T>(array++->start + step);
    };
    model.arrays([&](auto *&...addresses) { (move(addresses), ...); });
    return model;
  }

  // Records a problem's info, unless it has one already. One thread of the problem calls.
  __device__ void report(unsigned problem, Int info) const {
    if (info != 0 && infos[problem] == 0)
      infos[problem] = info;
  }
};

// The same, for some members of a MixedBatch.
template <class Operation> struct MixedSlice {
  static constexpr bool is_uniform = false;
  BatchSlice all;
  const Operation *models;
  const MixedMember *members;
  unsigned count;

  __device__ bool has(unsigned member) const { return member < count; }
  // The arrays of `all` start where those of `first` do. Another model's may start elsewhere, as a
  // vector with a negative increment does.
  __device__ Operation of(Operation first, unsigned member) const {
    const MixedMember own = members[min(member, count - 1)];
    Operation model = models[own.model];
    BatchSlice moved = all;
    BatchArray *array = moved.problems.arrays;
    model.arrays([&](const auto *...tags) {
      first.arrays([&](const auto *...firsts) {
        ((array++->start += uintptr_t(tags) - uintptr_t(firsts)), ...);
      });
    });
    return moved.of(model, own.place);
  }
  __device__ void report(unsigned member, Int info) const {
    all.report(members[member].place, info);
  }
};

template <class Operation> BatchSlice whole_slice(const Batch<Operation> &batch, Int *infos) {
  BatchSlice all{batch.problems, infos};
  BatchArray *next = all.problems.arrays;
  Operation(batch.model).arrays([&](const auto *...addresses) {
    ((*next++ = batch.array_at(addresses)), ...);
  });
  return all;
}

// So that an int can number the threads of a launch.
constexpr Offset most_in_a_slice(Offset threads_each) {
  return max<Offset>(1, (Offset(1) << 30) / threads_each);
}

template <class Operation, class Launch>
void for_each_slice(const Batch<Operation> &batch, Int *infos, Offset threads_each, Launch launch) {
  const Problems all = whole_slice(batch, infos).problems;
  const Offset most = most_in_a_slice(threads_each);
  for (Offset first = 0; first < all.count; first += most)
    launch(BatchSlice{all.slice(first, most), infos ? infos + first : nullptr});
}

// The base of batch kernels: each run of `threads_each` consecutive threads has one problem.
template <class Operation, int Threads = 128, class Slice = BatchSlice> struct BatchKernel {
  Operation model;
  Slice slice;
  unsigned threads_each;

  static constexpr int threads = Threads;
  static constexpr BlockShape shape(Gpu) { return {Threads, 0}; }
  // Left alone, ptxas takes all the registers that it can use, and fewer waves run at a time.
  static constexpr BlockShape with_registers(int most) {
    return {Threads, 0, false, max(1, (64 << 10) / Threads / most)};
  }

  __device__ static unsigned thread() {
    return target::block_index() * Threads + target::block_rank();
  }
  __device__ unsigned problem() const { return thread() / threads_each; }
  __device__ int rank() const { return int(thread() % threads_each); }
};

// Launches a BatchKernel. `more` initialises the members that Kernel adds to its base.
template <class Kernel, class Operation>
void launch_batch(Queue &queue, const Batch<Operation> &batch, Int *infos, Offset threads_each,
                  auto... more) {
  if (threads_each > 0)
    for_each_slice(batch, infos, threads_each, [&](const BatchSlice &slice) {
      queue.launch(Kernel{{batch.model, slice, unsigned(threads_each)}, more...},
                   divide_up<Offset>(slice.problems.count * threads_each, Kernel::threads));
    });
}

template <class Kernel, class Operation>
void launch_batch(Queue &queue, const MixedBatch<Operation> &batch, Int *infos, Offset threads_each,
                  auto... more) {
  const Offset most = most_in_a_slice(threads_each);
  const BatchSlice all = whole_slice(batch.all, infos);
  for (Offset first = 0; first < batch.count; first += most) {
    const MixedSlice<Operation> slice{all, batch.models, batch.members + first,
                                      unsigned(min(most, batch.count - first))};
    queue.launch(Kernel{{batch.all.model, slice, unsigned(threads_each)}, more...},
                 divide_up<Offset>(slice.count * threads_each, Kernel::threads));
  }
}

// Enqueues each step as one batch. A problem skips the steps after its first info other than 0.
struct StepsOfBatch {
  static constexpr bool is_gpu_thread = false;

  Queue &queue;
  Problems problems;
  Int *infos;

  Int block_order(Int /*columns*/) const { return 32; }

  template <class Step> void operator()(const Step &step) {
    enqueue(queue, Batch<Step>{step, problems}, infos);
    if (infos)
      problems.skip_if = infos;
  }
};

template <HasSteps Operation> void plan(Queue &queue, const Batch<Operation> &batch, Int *infos) {
  StepsOfBatch then{queue, batch.problems, infos};
  batch.model.steps(then);
}

} // namespace mgpu

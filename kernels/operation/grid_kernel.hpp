// An operation's body for groups, with the threads of a whole GPU as the group. It serves the
// reference backend, and operations that have no kernels of their own.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/operation/operation.hpp"

namespace mgpu {

template <class Operation> struct GridKernel {
  static constexpr int threads = 256;
  Operation op;
  GridBarrier *barrier;
  ResultOf<Operation> *result;
  bool reference;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, true}; }

  template <Gpu> __device__ void run() const {
    Grid<threads> grid(barrier);
    grid.reference = reference;
    const SameAs<ResultOf<Operation>> auto value = compute(grid, op);
    if (result && grid.rank() == 0 && (HasResult<Operation> || value != ResultOf<Operation>(0)))
      *result = value;
  }
};

template <class Operation>
void launch_as_grid(Queue &queue, const Operation &op, ResultOf<Operation> *result) {
  using Kernel = GridKernel<Operation>;
  const Offset resident = min(queue.resident_blocks, GridBarrier::max_blocks);
  const Offset blocks = min(resident, divide_up<Offset>(op.breadth(), Kernel::threads));
  const Workspace<GridBarrier> barrier(queue, blocks > 1 ? 1 : 0);
  queue.launch(Kernel{op, barrier.data(), result, queue.reference}, max<Offset>(blocks, 1));
}

// An operation with kernels of its own has a closer overload.
template <HasBreadth Operation>
void plan(Queue &queue, const Operation &op, ResultOf<Operation> *result) {
  launch_as_grid(queue, op, result);
}

// Wraps an operation so that a code object holds its reference body alone.
template <class Operation> struct Reference {
  Operation op;
  Offset threads;

  constexpr Offset breadth() const { return threads; }
};

template <ThreadGroup Group, class Operation>
__device__ Int compute(const Group &group, const Reference<Operation> &wrapped) {
  return compute_reference(group, wrapped.op);
}

} // namespace mgpu

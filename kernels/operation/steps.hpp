// Carries out an operation that is a sequence of others, by a group or on a whole GPU. The first
// step with an info other than 0 is the last.
#pragma once

#include "backends/launch/queue.hpp"
#include "kernels/groups/full_waves.hpp"
#include "kernels/operation/operation.hpp"

namespace mgpu {

template <ThreadGroup Group> struct StepsOfGroup {
  // Factorisations and their solves spare such a thread the code and registers of gemm.
  static constexpr bool is_gpu_thread = is_thread<Group> && target::register_order > 0;

  const Group &group;
  Int info = 0;

  // The order of the blocks, a power of two, for a triangle that acts on so many columns.
  __device__ Int block_order(Int columns) const {
    return group.reference || columns < 4 ? unbounded : GroupOfLanes<Group> ? 32 : 16;
  }

  template <class Step> __device__ void operator()(const Step &step) {
    if (info == 0)
      info = run(group, step);
  }
};

struct StepsOfQueue {
  static constexpr bool is_gpu_thread = false;

  Queue &queue;
  Int *info;

  Int block_order(Int /*columns*/) const { return queue.reference ? unbounded : 32; }

  template <class T> Workspace<T> workspace(size_t count) const { return {queue, count}; }

  template <class Step> void operator()(const Step &step) {
    enqueue(queue, step, info);
    if (info) // the host does not wait to learn it
      queue.skip_if = info;
  }
};

static_assert(GivesWorkspace<StepsOfQueue>);

template <class Operation>
concept HasSteps = requires(const Operation &op, StepsOfQueue &then) { op.steps(then); };

template <ThreadGroup Group, HasSteps Operation>
__device__ Int compute_steps(const Group &group, const Operation &op) {
  StepsOfGroup<Group> then{group};
  op.steps(then);
  return then.info;
}

// An operation with a body of its own for some groups has a closer overload.
template <ThreadGroup Group, HasSteps Operation>
__device__ Int compute(const Group &group, const Operation &op) {
  return compute_steps(group, op);
}

template <HasSteps Operation> void plan(Queue &queue, const Operation &op, Int *info) {
  const Int *const outer_condition = queue.skip_if;
  StepsOfQueue then{queue, info};
  op.steps(then);
  queue.skip_if = outer_condition;
}

} // namespace mgpu

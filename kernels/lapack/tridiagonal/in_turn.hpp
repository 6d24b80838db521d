// Serial recurrences by the lanes of a wave, which keep the waits for memory out of the chain.
#pragma once

#include "kernels/groups/loops.hpp"

namespace mgpu::tridiagonal_impl {

// Runs store(k, step(k, load(k))) for each k in turn. A lane loads and stores for one step of each
// round, and all lanes repeat every step, so that they keep the same state. A store must leave the
// inputs of later steps alone. Ends with a barrier.
template <ThreadGroup Lanes, class Load, class Step, class Store>
MGPU_EARLY_INLINE __device__ void run_in_turn(const Lanes &lanes, Int steps, Load load, Step step,
                                              Store store) {
  for (Offset first = 0; first < steps; first += lanes.size()) {
    const auto count = int(min<Offset>(lanes.size(), steps - first));
    const auto own = Int(first + min(lanes.rank(), count - 1));
    const auto inputs = load(own);
    decltype(step(own, inputs)) outputs = {};
#pragma nounroll
    for (int lane = 0; lane < count; ++lane)
      if (const auto each = step(Int(first + lane), lanes.broadcast(inputs, lane));
          lane == lanes.rank())
        outputs = each;
    lanes.sync();
    if (lanes.rank() < count)
      store(own, outputs);
  }
  lanes.sync();
}

// Runs work(wave) on the group's first wave, and returns its info to all. Ends with a barrier.
template <ThreadGroup Group, class Work>
__device__ Int on_first_wave(const Group &group, Work work) {
  Int info = 0;
  for_each_line(group, 1, true, [&](const auto &lanes, Int /*line*/) { info = work(lanes); });
  return group.reduce(info, larger);
}

} // namespace mgpu::tridiagonal_impl

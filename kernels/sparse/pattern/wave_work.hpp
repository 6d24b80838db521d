// Work that a whole wave does together, such as a row that is too long for a few lanes.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

// The whole wave calls help(lane) for each lane that asks.
template <class Help> __device__ void help_each_lane(const Wave &wave, bool asks, Help help) {
  while (!target::holds_for_all(!asks)) {
    const int lane = wave.reduce(asks ? wave.rank() : 0, larger);
    help(lane);
    asks = asks && wave.rank() != lane;
  }
}

// In every lane, and the same on every run.
template <class T> __device__ T sum_by_wave(const Wave &wave, const T *terms, Offset count) {
  const auto add = [&](T sum, Offset i) { return sum + terms[i]; };
  return wave.reduce(walk_range<4>({wave.rank(), wave.size()}, 0, count, T(0), add), plus);
}

} // namespace mgpu

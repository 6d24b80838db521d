// Work that a whole wave does together, such as a row that is too long for a few lanes.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu::sparse_impl {

// The whole wave calls serve(lane) once for each lane that has `requests` set.
template <class Help>
__device__ void for_each_requesting_lane(const Wave &wave, bool requests, Help serve) {
  while (!target::vote_all(!requests)) {
    const int lane = wave.reduce(requests ? wave.rank() : 0, larger);
    serve(lane);
    requests = requests && wave.rank() != lane;
  }
}

// The sum of an array, in every lane and with the same bits on every run.
template <class T> __device__ T sum_by_wave(const Wave &wave, const T *terms, Offset count) {
  const auto add = [&](T sum, Offset i) { return sum + terms[i]; };
  return wave.reduce(walk_range<4>({wave.rank(), wave.size()}, 0, count, T(0), add), plus);
}

} // namespace mgpu::sparse_impl

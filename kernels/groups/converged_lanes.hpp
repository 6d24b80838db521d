// Opportunistic coalescing for calls by single threads. A thread that reads its own matrix does not
// coalesce with its neighbours. But if a whole wave reaches one call with the same sizes, its lanes
// can make each other's accesses in a coalesced order. Otherwise each thread works alone.
#pragma once

#include "kernels/groups/groups.hpp"

namespace mgpu {

class ConvergedLanes {
public:
  // The lanes converge if all of the wave are here, `is_eligible` in all, and `values` are equal in
  // all. Converged lanes leave through a wave barrier.
  template <class... Values>
  __device__ explicit ConvergedLanes(bool is_eligible, Values... values) {
    if (!target::whole_wave_calls())
      return;
    const auto compare = [&](uint32_t word) {
      is_eligible &= word == from_lane(word, 0);
      return word;
    };
    (map_words(values, compare), ...);
    converged_ = target::vote_all(is_eligible);
    sync();
  }

  __device__ bool are_converged() const { return converged_; }
  __device__ int rank() const { return converged_ ? target::lane_number() : 0; }
  __device__ int size() const { return converged_ ? target::wave_size() : 1; }
  __device__ void sync() const {
    if (converged_)
      target::wave_barrier(target::wave_size());
  }

  // Each lane names its own source. A link-time constant is not shuffled, so that it stays
  // constant.
  template <class T> __device__ T shuffle(int source, T own) const {
    return converged_ ? map_words(own, [&](uint32_t word) { return from_lane(word, source); })
                      : own;
  }
  template <class T> __device__ T *shuffle_address(int source, T *own) const {
    return converged_ ? map_words(own, [&](uint32_t word) { return target::shuffle(word, source); })
                      : own;
  }
  // Exchanges values between lanes 2i and 2i + 1. The lanes must be converged.
  template <class T> __device__ T exchange_pairs(T own) const {
    return map_words(
        own, [](uint32_t word) { return target::shuffle_xor(word, 1, target::wave_size()); });
  }

private:
  __device__ static uint32_t from_lane(uint32_t word, int source) {
    return target::is_known_size(Int(word)) ? word : target::shuffle(word, source);
  }

  bool converged_ = false;
};
static_assert(Workers<ConvergedLanes>);

} // namespace mgpu

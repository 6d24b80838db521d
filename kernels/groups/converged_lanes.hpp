// A thread that walks its own matrix does not coalesce with its neighbours. When a whole wave
// happens to be at the same call with the same sizes, its lanes can do each other's accesses.
#pragma once

#include "kernels/groups/groups.hpp"

namespace mgpu {

class ConvergedLanes {
public:
  // They are together if all are willing and have the same values. That starts with a barrier.
  template <class... Values> __device__ explicit ConvergedLanes(bool is_willing, Values... values) {
    if (!target::whole_wave_calls())
      return;
    const auto compare = [&](uint32_t word) {
      is_willing &= word == from_lane(word, 0);
      return word;
    };
    (by_words(values, compare), ...);
    together_ = target::holds_for_all(is_willing);
    sync();
  }

  __device__ bool are_together() const { return together_; }
  __device__ int rank() const { return together_ ? target::lane_number() : 0; }
  __device__ int size() const { return together_ ? target::wave_size() : 1; }
  __device__ void sync() const {
    if (together_)
      target::wave_barrier(target::wave_size());
  }

  // Each names its own source. A value that the link knows stays known.
  template <class T> __device__ T value_of(int source, T own) const {
    return together_ ? by_words(own, [&](uint32_t word) { return from_lane(word, source); }) : own;
  }
  template <class T> __device__ T *address_of(int source, T *own) const {
    return together_ ? by_words(own, [&](uint32_t word) { return target::shuffle(word, source); })
                     : own;
  }
  // The value of the other lane of each two, which must be together.
  template <class T> __device__ T neighbours(T own) const {
    return by_words(own,
                    [](uint32_t word) { return target::exchange(word, 1, target::wave_size()); });
  }

private:
  __device__ static uint32_t from_lane(uint32_t word, int source) {
    return target::is_known_size(Int(word)) ? word : target::shuffle(word, source);
  }

  bool together_ = false;
};

} // namespace mgpu

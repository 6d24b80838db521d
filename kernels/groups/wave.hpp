// The group of one wave (a warp on NVIDIA, a wavefront on AMD).
#pragma once

#include "kernels/groups/concept.hpp"
#include "kernels/groups/lanes.hpp"

namespace mgpu {

// A team's last wave may be partial. In a nested OpenMP region, which has one thread, rank 0 can be
// any hardware lane, so a wave of size 1 must not use cross-lane instructions.
class Wave : public GroupBase {
public:
  __device__ Wave(int team_rank, int team_size)
      : rank_(int(unsigned(team_rank) % target::wave_size())),
        // The first test folds where the team is known to have whole waves.
        size_(team_size % target::wave_size() == 0
                  ? target::wave_size()
                  : min(target::wave_size(), team_size - (team_rank - rank_))) {}
  __device__ explicit Wave(target::TeamPlace place) : Wave(place.rank, place.size) {}
  __device__ Wave() : Wave(target::place_in_team(false)) {}

  __device__ int rank() const { return rank_; }
  __device__ int size() const { return size_; }
  __device__ void sync() const {
    if (size_ > 1)
      target::wave_barrier(size_);
  }
  __device__ Wave wave() const { return *this; }

  template <class T> __device__ T broadcast(T value, int source_lane) const {
    return size_ == 1 ? value : read_lane(value, source_lane);
  }

  // A broadcast without the test for a wave of one, for kernels that have only full waves.
  template <class T> __device__ T read_lane(T value, int source_lane) const {
    return map_words(value,
                     [&](uint32_t word) { return target::broadcast(word, source_lane, size_); });
  }

  // Broadcasts an array from the one lane that has is_source set. The others need not know its
  // rank.
  template <class T, int Count>
  __device__ void broadcast_from(bool is_source, const T (&own)[Count], T (&result)[Count]) const {
    const int source = reduce(is_source ? rank_ : 0, [](int a, int b) { return a | b; });
#pragma unroll
    for (int i = 0; i < Count; ++i)
      result[i] = size_ == 1 ? by_parts(own[i]) : read_lane(by_parts(own[i]), source);
  }

  // Reduces each run of `width` lanes, rounded up to a power of two, into the run's first lane.
  template <class T, class Combine>
  __device__ T reduce_segments(T value, int width, Combine combine) const {
    return reduce_segments(value, width, size_, combine);
  }

  // A segmented reduction in which only the first `count` lanes of the wave have a value.
  template <class T, class Combine>
  __device__ T reduce_segments(T value, int width, int count, Combine combine) const {
    return butterfly_reduce<Butterfly::far_first>(
        value, width, size_, [&](T own, T other, int distance) MGPU_EARLY_INLINE {
          if (count == target::wave_size() || rank_ + distance < count)
            own = combine(own, other);
          return own;
        });
  }

  template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
    return size_ == 1 ? value : read_lane(reduce_segments(value, widest_wave, combine), 0);
  }

private:
  int rank_, size_;
};

static_assert(ThreadGroup<Wave>);

} // namespace mgpu

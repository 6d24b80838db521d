// The groups that can make a call inside a user's kernel: a Thread, a Wave or a Team.
#pragma once

#include "kernels/groups/wave.hpp"

namespace mgpu {

struct Thread : GroupBase {
  constexpr int rank() const { return 0; }
  constexpr int size() const { return 1; }
  constexpr void sync() const {}
  template <class T, class Combine> constexpr T reduce(T value, Combine) const { return value; }
  template <class T> constexpr T broadcast(T value, int /*source*/) const { return value; }
  constexpr Thread wave() const { return *this; }
  template <class T, class Combine> constexpr T reduce_segments(T value, int, Combine) const {
    return value;
  }
};
static_assert(ThreadGroup<Thread>);

template <Workers Group> constexpr bool is_thread = __is_same(Group, Thread);

// The base of groups of several waves, which communicate through shared memory. The derived class,
// Barrier, supplies wait(): a barrier for groups of more than one thread.
template <class Barrier> class Waves : public GroupBase {
public:
  __device__ int rank() const { return rank_; }
  __device__ int size() const { return size_; }
  __device__ Wave wave() const { return {rank_, size_}; }

  __device__ void sync() const {
    if (size_ > 1)
      static_cast<const Barrier &>(*this).wait();
  }

  template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
    const T own = wave().reduce(value, combine);
    const int waves = divide_up(size_, target::wave_size());
    if (waves == 1)
      return own;
    constexpr int slots = target::team_scratch_bytes / sizeof(T);
    T *partial = static_cast<T *>(target::team_scratch());
    for (int first = 0; first < waves; first += slots) { // repeats only on a CPU with many threads
      const int slot = rank_ / target::wave_size() - first;
      if (wave().rank() == 0 && slot >= 0 && slot < slots)
        partial[slot] = own;
      sync();
      value = first == 0 ? partial[0] : combine(value, partial[0]);
      for (int other = 1; other < min(slots, waves - first); ++other)
        value = combine(value, partial[other]);
      sync();
    }
    return value;
  }

  template <class T> __device__ T broadcast(T value, int source) const {
    if (size_ <= target::wave_size()) // several such groups may share one block's scratch memory
      return wave().broadcast(value, source);
    const T own[] = {value};
    T result[1];
    broadcast_from(rank_ == source, own, result);
    return result[0];
  }

  // Broadcasts an array from the one thread that has is_source set, through the scratch memory.
  template <class T, int Count>
  __device__ void broadcast_from(bool is_source, const T (&own)[Count], T (&result)[Count]) const {
    static_assert(sizeof own <= target::team_scratch_bytes);
    T *scratch = static_cast<T *>(__builtin_assume_aligned(target::team_scratch(), 16));
    if (is_source)
#pragma unroll
      for (int i = 0; i < Count; ++i)
        scratch[i] = by_parts(own[i]);
    sync();
#pragma unroll
    for (int i = 0; i < Count; ++i)
      result[i] = by_parts(scratch[i]);
    sync();
  }

private:
  friend Barrier;
  constexpr Waves(int rank, int size) : rank_(rank), size_(size) {}

  int rank_, size_;
};

// The threads of the user's OpenMP parallel region, or of their HIP or CUDA block.
struct Team : Waves<Team> {
  constexpr Team(int rank, int size) : Waves(rank, size) {}
  constexpr explicit Team(target::TeamPlace place) : Waves(place.rank, place.size) {}
  __device__ Team() : Team(target::place_in_team(true)) {}
  __device__ void wait() const { target::team_barrier(rank(), size()); }
};
static_assert(ThreadGroup<Team>);

} // namespace mgpu

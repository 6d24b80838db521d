// The groups of threads that an algorithm is written over. Each has a rank, a size, a barrier, and
// a reduction whose result all its threads get, with the same bits on every run.
#pragma once

#include "backends/device/target.hpp"

namespace mgpu {

struct AnyGroup {
  // For the reference backend: plain loops, whose bits do not depend on the group's size.
  bool reference = false;
};

struct Thread : AnyGroup {
  constexpr int rank() const { return 0; }
  constexpr int size() const { return 1; }
  constexpr void sync() const {}
  template <class T, class Combine> constexpr T reduce(T value, Combine) const { return value; }
  constexpr Thread wave() const { return *this; }
  template <class T, class Combine> constexpr T reduce_segments(T value, int, Combine) const {
    return value;
  }
};

template <class Group> constexpr bool is_thread = __is_same(Group, Thread);

// Maps each 32-bit word of a value.
template <class T, class Move> __device__ T by_words(T value, Move move) {
  uint32_t words[sizeof(T) / 4];             // NOLINT(bugprone-sizeof-expression)
  static_assert(sizeof(words) == sizeof(T)); // NOLINT(bugprone-sizeof-expression)
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(words));
#pragma unroll
  for (uint32_t &word : words)
    word = move(word);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(words));
  return value;
}

// The last wave of a team may be short. In a nested region, which has one thread, rank 0 can be any
// lane, so a wave of one uses no wave instruction.
class Wave : public AnyGroup {
public:
  __device__ Wave(int team_rank, int team_size)
      : rank_(int(unsigned(team_rank) % target::wave_size())),
        size_(min(target::wave_size(), team_size - (team_rank - rank_))) {}
  __device__ explicit Wave(target::TeamPlace place) : Wave(place.rank, place.size) {}
  __device__ Wave() : Wave(target::place_in_team(false)) {}

  __device__ int rank() const { return rank_; }
  __device__ int size() const { return size_; }
  __device__ void sync() const {
    if (size_ > 1)
      target::wave_barrier(size_);
  }
  __device__ Wave wave() const { return *this; }

  // All lanes name the same source.
  template <class T> __device__ T broadcast(T value, int source_lane) const {
    return by_words(value,
                    [&](uint32_t word) { return target::broadcast(word, source_lane, size_); });
  }

  // All get the values of the one lane that is their source.
  template <class T, int Count>
  __device__ void share(const T (&own)[Count], bool is_source, T (&shared)[Count]) const {
    const int source = reduce(is_source ? rank_ : 0, [](int a, int b) { return a | b; });
#pragma unroll
    for (int i = 0; i < Count; ++i)
      shared[i] = size_ == 1 ? by_parts(own[i]) : broadcast(by_parts(own[i]), source);
  }

  // Each run of `width` lanes, rounded up to a power of two, leaves its result in its first lane.
  template <class T, class Combine>
  __device__ T reduce_segments(T value, int width, Combine combine) const {
    return reduce_segments(value, width, size_, combine);
  }

  // The same, where only the first `count` lanes have a value.
  template <class T, class Combine>
  __device__ T reduce_segments(T value, int width, int count, Combine combine) const {
#pragma unroll
    for (int distance = widest / 2; distance > 0; distance /= 2)
      if (distance < target::wave_size() && distance < width) {
        const T other =
            by_words(value, [&](uint32_t word) { return target::exchange(word, distance, size_); });
        if (count == target::wave_size() || rank_ + distance < count)
          value = combine(value, other);
      }
    return value;
  }

  template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
    return size_ == 1 ? value : broadcast(reduce_segments(value, widest, combine), 0);
  }

private:
  static constexpr int widest = 64;

  int rank_, size_;
};

// Waves that share a barrier and scratch memory.
template <class Barrier> class Waves : public AnyGroup {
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

  template <class T, int Count>
  __device__ void share(const T (&own)[Count], bool is_source, T (&shared)[Count]) const {
    static_assert(sizeof own <= target::team_scratch_bytes);
    T *scratch = static_cast<T *>(__builtin_assume_aligned(target::team_scratch(), 16));
    if (is_source)
#pragma unroll
      for (int i = 0; i < Count; ++i)
        scratch[i] = by_parts(own[i]);
    sync();
#pragma unroll
    for (int i = 0; i < Count; ++i)
      shared[i] = by_parts(scratch[i]);
    sync();
  }

private:
  friend Barrier;
  constexpr Waves(int rank, int size) : rank_(rank), size_(size) {}

  int rank_, size_;
};

// The user's threads.
struct Team : Waves<Team> {
  constexpr Team(int rank, int size) : Waves(rank, size) {}
  constexpr explicit Team(target::TeamPlace place) : Waves(place.rank, place.size) {}
  __device__ Team() : Team(target::place_in_team(true)) {}
  __device__ void wait() const { target::team_barrier(rank(), size()); }
};

} // namespace mgpu

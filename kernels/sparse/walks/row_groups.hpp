// The threads that work on one sparse row: one thread, some lanes of a wave, or a block. Beside
// rank and size, each has these collectives:
//
//   any(fact)   for the condition of a loop with collectives in it. A group's threads agree on the
//               fact. It holds if it does for any group of the wave, so that all stay in step.
//   sync(), reduce(value, combine), scan(value), count(fact)
//
// `memory` is the group's own, and has `bytes`. Atomics need no instruction where one thread works.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/pattern/row_sums.hpp"

namespace mgpu::sparse_impl {

// An exclusive prefix sum.
template <class N> struct Prefix {
  N before, total;
};

struct OneThread {
  static constexpr bool is_largest = true; // so it must take a row of any length
  static constexpr int most_threads = 1;

  void *memory = nullptr;
  int bytes = 0;

  constexpr int rank() const { return 0; }
  constexpr int size() const { return 1; }
  constexpr bool any(bool fact) const { return fact; }
  constexpr void sync() const {}
  template <class T> constexpr T reduce(T value, auto /*combine*/) const { return value; }
  template <class N> constexpr Prefix<N> scan(N value) const { return {0, value}; }
  constexpr Prefix<int> count(bool fact) const { return {0, fact}; }

  template <class N> static constexpr N fetch_add(N *counter, N value) {
    return (*counter += value) - value;
  }
  template <class N> static constexpr N compare_and_swap(N *word, N expected, N desired) {
    const N old = *word;
    *word = old == expected ? desired : old;
    return old;
  }
  static constexpr void set_bits(uint32_t *word, uint32_t bits) { *word |= bits; }
  template <class T> static constexpr void add(T *to, T value) { *to = *to + value; }
};

struct Atomically {
  template <class N> __device__ static N fetch_add(N *counter, N value) {
    return target::fetch_add(counter, value);
  }
  template <class N> __device__ static N compare_and_swap(N *word, N expected, N desired) {
    return target::compare_and_swap(word, expected, desired);
  }
  __device__ static void set_bits(uint32_t *word, uint32_t bits) { target::set_bits(word, bits); }
  template <class T> __device__ static void add(T *to, T value) { add_atomically(to, value); }
};

// Lowers *info to `fault`, or sets it if it is 0.
template <class Group> __device__ void report_first(const Group & /*group*/, Int *info, Int fault) {
  for (Int expected = 0; expected == 0 || expected > fault;)
    if (const Int seen = Group::compare_and_swap(info, expected, fault); seen != expected)
      expected = seen;
    else
      return;
}

template <class T> __device__ T from_lane(T value, int lane) {
  return map_words(value, [&](uint32_t word) { return target::shuffle(word, lane); });
}

// An atomic add by each lane of a whole wave that has a place. Neighbours add the parts of one
// complex number together, which halves the cache's transactions.
template <class T> __device__ void add_by_wave(T *to, T value) {
  if constexpr (is_complex<T>) {
    const auto from_neighbour = [](auto own) {
      return map_words(
          own, [](uint32_t word) { return target::shuffle_xor(word, 1, target::wave_size()); });
    };
    const bool is_odd = target::block_rank() % 2 != 0;
    const uintptr_t own = uintptr_t(to), other = from_neighbour(own);
    const Real<T> given = from_neighbour(is_odd ? value.re : value.im);
    if (const uintptr_t of_even = is_odd ? other : own; of_even != 0)
      target::atomic_add(target::in_global_memory<Real<T>>(of_even) + is_odd,
                         is_odd ? given : value.re);
    if (const uintptr_t of_odd = is_odd ? own : other; of_odd != 0)
      target::atomic_add(target::in_global_memory<Real<T>>(of_odd) + is_odd,
                         is_odd ? value.im : given);
  } else if (to) {
    add_atomically(to, value);
  }
}

// An aligned run of lanes, whose width is a power of two. The whole wave makes each call.
class RowLanes : public Atomically {
public:
  static constexpr bool is_largest = false;
  static constexpr int most_threads = widest_wave;

  void *memory = nullptr;
  int bytes = 0;

  __device__ explicit RowLanes(int width)
      : width_(width), lane_(target::block_rank() & (target::wave_size() - 1)) {}

  __device__ int rank() const { return lane_ & (width_ - 1); }
  __device__ int size() const { return width_; }
  __device__ bool any(bool fact) const { return !target::vote_all(!fact); }
  __device__ void sync() const { target::wave_barrier(target::wave_size()); }

  template <class T> __device__ T broadcast(T value, int source) const {
    return from_lane(value, lane_ - rank() + source);
  }

  // Among the lanes whose ranks are equal modulo `spacing`, a power of two.
  template <class T> __device__ T reduce(T value, auto combine, int spacing = 1) const {
#pragma nounroll
    for (int distance = spacing; distance < width_; distance *= 2)
      value = combine(value, from_lane(value, lane_ ^ distance));
    return value;
  }

  template <class N> __device__ Prefix<N> scan(N value) const {
    N sum = value;
    for (int distance = 1; distance < width_; distance *= 2) {
      const N earlier = from_lane(sum, max(lane_ - distance, 0));
      sum += rank() >= distance ? earlier : 0;
    }
    return {sum - value, from_lane(sum, lane_ | (width_ - 1))};
  }

  __device__ Prefix<int> count(bool fact) const {
    const uint64_t facts = target::ballot(fact) & mask();
    return {__builtin_popcountll(facts & ((uint64_t(1) << lane_) - 1)),
            __builtin_popcountll(facts)};
  }

  __device__ uint64_t mask() const { return ~uint64_t(0) >> (64 - width_) << (lane_ - rank()); }

private:
  int width_, lane_;
};

template <int Threads> struct RowBlock : Atomically {
  static constexpr bool is_largest = true;
  static constexpr int most_threads = Threads;

  void *memory = nullptr;
  int bytes = 0;

  __device__ int rank() const { return target::block_rank(); }
  __device__ int size() const { return Threads; }
  __device__ bool any(bool fact) const { return fact; }
  __device__ void sync() const { target::block_barrier(); }

  template <class T> __device__ T reduce(T value, auto combine, int spacing = 1) const {
    const RowLanes wave(target::wave_size());
    const T *const of_waves =
        share(wave.reduce(value, combine, spacing), spacing) + rank() % spacing;
    value = by_parts(of_waves[0]);
#pragma unroll 4
    for (int other = 1; other < Threads / wave.size(); ++other)
      value = combine(value, by_parts(of_waves[other * spacing]));
    sync();
    return value;
  }

  template <class N> __device__ Prefix<N> scan(N value) const {
    return across_waves(RowLanes(target::wave_size()).scan(value));
  }
  __device__ Prefix<int> count(bool fact) const {
    return across_waves(RowLanes(target::wave_size()).count(fact));
  }

private:
  // The first `count` lanes of each wave have a value. All must fit the scratch memory.
  template <class T> __device__ const T *share(T of_wave, int count = 1) const {
    static_assert(Threads / 32 * sizeof(T) <= target::team_scratch_bytes);
    T *const all = static_cast<T *>(target::team_scratch());
    if (const int lane = rank() % target::wave_size(); lane < count)
      all[rank() / target::wave_size() * count + lane] = by_parts(of_wave);
    sync();
    return all;
  }

  template <class N> __device__ Prefix<N> across_waves(Prefix<N> in_wave) const {
    const N *const totals = share(in_wave.total);
    Prefix<N> all{in_wave.before, 0};
#pragma unroll 4
    for (int other = 0; other < Threads / target::wave_size(); ++other) {
      all.before += other < rank() / target::wave_size() ? totals[other] : 0;
      all.total += totals[other];
    }
    sync();
    return all;
  }
};

// A group's share of the rows. One with no row of its own still joins its wave's collectives.
struct RowTask {
  Int row;
  bool is_mine = true;
  Int piece = 0; // of a row that several blocks share

  constexpr Entries in(const Indices &starts) const {
    const Entries all = entries_of(starts, row);
    return {all.first, is_mine ? all.count : 0};
  }
};

// Calls visit(i, whether i < count) in all threads in step, so that it may use collectives.
template <class Group, class N, class Visit>
__device__ void in_step(const Group &group, N count, Visit visit) {
#pragma nounroll
  for (N first = 0; group.any(first < count); first += group.size())
    visit(N(first + group.rank()), N(first + group.rank()) < count);
}

// Calls visit(i) for a thread's share of the numbers below `count`. Its loop takes few registers.
template <class Group, class Visit>
__device__ void for_each_below(const Group &group, Unsigned count, Visit visit) {
#pragma nounroll
  for (Unsigned i = group.rank(); i < count; i += group.size())
    visit(i);
}

// Runs a RowWork (see by_rows.hpp) with a thread for each row. Ends with a barrier.
template <ThreadGroup Group, class Work>
__device__ void with_a_thread_for_each_row(const Group &group, const Work &work) {
  for_each_index(group, 0, work.rows(), [&](Offset row) { work.run(OneThread{}, {Int(row)}); });
  group.sync();
}

// Sizes for by_rows.hpp, which a RowWork may hide with its own.
struct RowWork {
  static constexpr int per_lane = 32;                   // the most entries for a lane of a wave
  static constexpr int block_threads = 512;             // for a row that is longer
  static constexpr int lane_bytes = 0, block_bytes = 0; // of shared memory, for each thread
  static constexpr Offset piece_length = 0;             // if a long row is split among blocks
};

} // namespace mgpu::sparse_impl

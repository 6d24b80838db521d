// LU's pivot search across a cooperative launch, in which each thread has a row in its registers.
// Unlike argmax on a Grid, it delivers the whole pivot row too, and needs no grid barrier.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/lapack/panels.hpp"

namespace mgpu::lu_impl {

// A row's key in the search. Magnitudes are compared by their bits as integers, which is faster.
// All NaNs map to one value, above infinity.
template <class R> struct PivotKey {
  using Bits = __type_pack_element<sizeof(R) == 8, int32_t, int64_t>;
  Bits magnitude = -1; // no row
  int place = INT32_MAX;

  __device__ static PivotKey of(R magnitude, int place) {
    constexpr Bits nan = __builtin_bit_cast(Bits, R(__builtin_inf())) + 1;
    return {__builtin_isnan(magnitude) ? nan : __builtin_bit_cast(Bits, magnitude), place};
  }

  constexpr bool beats(PivotKey other) const {
    return outranks(magnitude, place, other.magnitude, other.place);
  }

  // The best key of each run of `lanes` lanes, in all lanes of the run.
  __device__ PivotKey best_among(int lanes) const {
    return butterfly_reduce<Butterfly::near_first>(
        *this, lanes, target::wave_size(), [](PivotKey own, PivotKey other, int) -> PivotKey {
          const bool takes_other = other.beats(own);
          return {takes_other ? other.magnitude : own.magnitude,
                  takes_other ? other.place : own.place};
        });
  }

  // Member by member, so that no shuffle is spent on the padding.
  template <class Move> friend __device__ PivotKey map_words(PivotKey key, Move move) {
    return {map_words(key.magnitude, move), map_words(key.place, move)};
  }
};

// A candidate for the pivot, with its row of the panel.
template <class T> struct alignas(16) PivotRow {
  typename PivotKey<Real<T>>::Bits magnitude;
  int place, origin; // its row number after the swaps so far, and in memory
  alignas(16) T row[panel_width<T>];

  constexpr PivotKey<Real<T>> key() const { return {magnitude, place}; }
};

// A block's best PivotRow, in global memory. Each 64-bit word has 32 bits of data and the number of
// its round, so a reader can poll the data itself. A flag would need a fence, and so one more round
// trip to L2.
template <class T> struct PublishedRow {
  static constexpr int count = sizeof(PivotRow<T>) / 4;
  uint64_t words[count];

  // Spins until words `first`, `first + step` and so on are from this round, and returns their
  // data. Indices past the end repeat the last word.
  template <int Count>
  __device__ void await(uint32_t round, int first, int step, uint32_t (&values)[Count]) const {
    for (bool is_complete = false; !is_complete;) {
      uint64_t seen[Count];
#pragma unroll
      for (int i = 0; i < Count; ++i)
        seen[i] = target::load_relaxed(&words[min(first + i * step, count - 1)]);
      is_complete = true;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        is_complete &= seen[i] >> 32 == round;
        values[i] = uint32_t(seen[i]);
      }
    }
  }
};

template <class T, int Lanes> class GridArgmax {
  static constexpr int waves = panel_threads / Lanes;
  using Word = uint32_t __attribute__((may_alias));

public:
  // Double-buffered by the round's parity, so that no candidate is overwritten while a slower
  // thread reads it.
  struct Shared {
    PivotRow<T> of_waves[2][waves], of_blocks[2][2 * waves];
  };
  static constexpr int max_blocks = panel_threads; // a thread reads one block's key

  // `published` has two entries for each block.
  __device__ explicit GridArgmax(PublishedRow<T> *published)
      : shared_(*static_cast<Shared *>(target::block_memory<sizeof(Shared)>())),
        published_(published) {}

  // Returns the pivot row, in shared memory. All threads call. Rounds count up from 1 over all
  // launches that share `published`.
  template <int Width>
  __device__ const PivotRow<T> &find_pivot(uint32_t round, PivotKey<Real<T>> own, int origin,
                                           const T (&row)[Width]) const {
    const PivotKey<Real<T>> best = own.best_among(Lanes);
    if (best.magnitude < 0 ? lane_ == 0 : own.place == best.place) {
      PivotRow<T> &candidate = shared_.of_waves[round % 2][wave_];
      candidate.magnitude = own.magnitude;
      candidate.place = own.place;
      candidate.origin = origin;
#pragma unroll
      for (int j = 0; j < Width; ++j)
        candidate.row[j] = by_parts(row[j]);
    }
    target::block_barrier();
    if (target::block_count() == 1)
      return best_of(shared_.of_waves[round % 2]);
    exchange_between_blocks(round, best_of(shared_.of_waves[round % 2]));
    target::block_barrier();
    return best_of(shared_.of_blocks[round % 2]);
  }

private:
  template <int Count>
  __device__ static const PivotRow<T> &best_of(const PivotRow<T> (&candidates)[Count]) {
    PivotKey<Real<T>> keys[Count];
    int winners[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      keys[i] = candidates[i].key();
      winners[i] = i;
    }
#pragma unroll
    for (int left = Count / 2; left > 0; left /= 2)
#pragma unroll
      for (int i = 0; i < left; ++i) {
        const bool takes_other = keys[i + left].beats(keys[i]);
        keys[i] = {takes_other ? keys[i + left].magnitude : keys[i].magnitude,
                   takes_other ? keys[i + left].place : keys[i].place};
        winners[i] = takes_other ? winners[i + left] : winners[i];
      }
    return candidates[winners[0]];
  }

  // Publishes this block's best row. Each half-wave then fetches the best row of its subset of the
  // blocks into shared memory. With one block or none for each half-wave, that is a single round
  // trip; otherwise the keys are read first.
  __device__ void exchange_between_blocks(uint32_t round, const PivotRow<T> &own) const {
    constexpr int count = PublishedRow<T>::count, width = Lanes / 2, halves = 2 * waves;
    const int blocks = target::block_count(), thread = target::block_rank();
    const int half = thread / width, lane = thread % width;
    PublishedRow<T> *published = published_ + round % 2 * blocks;
    if (thread < count)
      target::store_relaxed(&published[target::block_index()].words[thread],
                            uint64_t(round) << 32 | reinterpret_cast<const Word *>(&own)[thread]);

    int block = half;
    if (blocks > halves) {
      PivotKey<Real<T>> key;
      uint32_t words[sizeof(key.magnitude) / 4 + 1];
      const int slot = half + halves * lane < blocks ? lane : 0;
      published[half + halves * slot].await(round, 0, 1, words);
      __builtin_memcpy(&key.magnitude, words, sizeof(key.magnitude));
      // Places are unique, so the slot can go in their low bits without changing the order.
      key.place = (key.magnitude < 0 ? 0 : int(words[sizeof(key.magnitude) / 4])) * width + slot;
      block += halves * (key.best_among(width).place % width);
    }
    PivotRow<T> &fetched = shared_.of_blocks[round % 2][half];
    if (half >= blocks) {
      if (lane == 0)
        fetched.magnitude = -1;
      return;
    }
    uint32_t words[divide_up(count, width)];
    published[block].await(round, lane, width, words);
#pragma unroll
    for (int i = 0; i < divide_up(count, width); ++i)
      if (lane + i * width < count)
        reinterpret_cast<Word *>(&fetched)[lane + i * width] = words[i];
  }

  Shared &shared_;
  PublishedRow<T> *published_;
  int lane_ = target::block_rank() % Lanes, wave_ = target::block_rank() / Lanes;
};

} // namespace mgpu::lu_impl

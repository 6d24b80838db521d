// Moves values of any type between the lanes of a wave.
#pragma once

#include "backends/device/target.hpp"

namespace mgpu {

// Applies a 32-bit lane operation, such as a shuffle, to each word of a value.
template <class T, class Move> __device__ T map_words(T value, Move move) {
  uint32_t words[sizeof(T) / 4];             // NOLINT(bugprone-sizeof-expression)
  static_assert(sizeof(words) == sizeof(T)); // NOLINT(bugprone-sizeof-expression)
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(words));
#pragma unroll
  for (uint32_t &word : words)
    word = move(word);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(words));
  return value;
}

constexpr int widest_wave = 64;

// The order of a butterfly's steps, which decides how a sum is rounded.
enum class Butterfly : uint8_t { near_first, far_first };

// The butterfly (XOR) reduction within each aligned run of `width` lanes, rounded up to a power of
// two. It is at most Widest, and for near_first at most the wave size. Lanes 0 to `lanes` - 1 call.
// Each step sets value = combine(value, partner's value, distance to the partner).
template <Butterfly Order, int Widest = widest_wave, class T, class Combine>
MGPU_EARLY_INLINE __device__ T butterfly_reduce(T value, int width, int lanes, Combine combine) {
#pragma unroll
  for (int step = 0; step < __builtin_ctz(Widest); ++step) {
    const int distance = Order == Butterfly::near_first ? 1 << step : Widest / 2 >> step;
    if ((Order == Butterfly::near_first || distance < target::wave_size()) && distance < width) {
      const auto exchange = [&](uint32_t word) {
        return target::shuffle_xor(word, distance, lanes);
      };
      value = combine(value, map_words(value, exchange), distance);
    }
  }
  return value;
}

// Sums Count columns at once, of which each lane of a full wave has a row. Lane l gets the sum of
// column l % Count. Each step halves the columns that a lane keeps, so all take about one shuffle
// each. It destroys the row.
template <int Count, class T>
MGPU_EARLY_INLINE __device__ T sum_columns(T (&row)[Count], int lane) {
  const auto exchange = [](T value, int distance) MGPU_EARLY_INLINE {
    return map_words(value, [&](uint32_t word) {
      return target::shuffle_xor(word, distance, target::wave_size());
    });
  };
#pragma unroll
  for (int step = 1; step <= __builtin_ctz(Count); ++step) {
    const int half = Count >> step;
    const bool keeps_upper = (lane & half) != 0;
#pragma unroll
    for (int j = 0; j < Count / 2; ++j)
      if (j < half)
        row[j] = select(keeps_upper, row[j + half], row[j]) +
                 exchange(select(keeps_upper, row[j], row[j + half]), half);
  }
  T sum = by_parts(row[0]);
#pragma unroll
  for (int distance = Count; distance < widest_wave; distance *= 2)
    if (distance < target::wave_size())
      sum = sum + exchange(sum, distance);
  return sum;
}

} // namespace mgpu

// The two ways from a warpgroup's 64 x Cols sums to C. `is_transposed` tells that C's contiguous
// dimension is that of the sums' columns.
#pragma once

#include "backends/device/target.hpp"
#include "kernels/matmul/epilogue.hpp"
#include "kernels/matmul/gpu/pipeline.hpp"

namespace mgpu::matmul_impl {

// For any output. A warp's sums pass through shared memory in strips of 16 rows, to become patches.
template <int Cols> class ByStrips {
public:
  static constexpr int strip_cols = min(Cols, 64), strip_bytes = 16 * strip_cols * 4;

  // `c` is by columns. The corner is
  // that of the warp's 16 rows of sums.
  MGPU_EARLY_INLINE __device__ static void finish(const uint32_t *sums, const Output &c,
                                                  bool is_transposed, Offset problem, Unsigned row,
                                                  Unsigned col, int lane, char *strip) {
    constexpr int runs = strip_cols / 8;
    if (row >= Unsigned(is_transposed ? c.cols : c.rows))
      return;
    const Unsigned cols_left = Unsigned(is_transposed ? c.rows : c.cols) - col;
    const int strips = int(divide_up<Unsigned>(min<Unsigned>(cols_left, Cols), strip_cols));
    const int lanes_down = is_transposed ? strip_cols / 4 : 4;
    const int own_row = (lane & (lanes_down - 1)) * 4,
              own_col = is_transposed ? lane / (strip_cols / 4) : lane / 4;
#pragma nounroll
    for (int s = 0; s < strips; ++s) {
      target::wave_barrier(32);
#pragma unroll
      for (int each = 0; each < Cols / strip_cols; ++each)
        if (each == s)
          put_strip(sums + each * strip_cols / 2, is_transposed, recomputed(lane), strip);
      target::wave_barrier(32);
      uint32_t own[runs][4];
#pragma unroll
      for (int r = 0; r < runs; ++r)
        Words<4>::load(strip + place(4 * (lane + 32 * r), is_transposed), own[r]);
      const Unsigned first = col + s * strip_cols;
      Patch<runs>(c, problem, (is_transposed ? first : row) + own_row,
                  (is_transposed ? row : first) + own_col, is_transposed ? 128 / strip_cols : 8)
          .finish(own);
    }
  }

private:
  // Of a strip's word. The XOR keeps the four lanes of a row, or four rows, in different banks.
  static constexpr int place(unsigned word, bool is_transposed) {
    return int(4 * (word ^ (word / (is_transposed ? max(strip_cols, 32) : 32) & 3) << 3));
  }

  MGPU_EARLY_INLINE __device__ static void put_strip(const uint32_t *sums, bool is_transposed,
                                                     int lane, char *strip) {
    const auto for_each_pair = [&](auto put) MGPU_EARLY_INLINE {
#pragma unroll
      for (int e = 0; e < strip_cols / 2; e += 2)
        put(lane / 4 + e % 4 * 4, e / 4 * 8 + lane % 4 * 2, sums + e);
    };
    if (is_transposed)
      for_each_pair([&](int row, int col, const uint32_t *pair) {
        Words<2>::store(strip + place(row * strip_cols + col, true), pair);
      });
    else
      for_each_pair([&](int row, int col, const uint32_t *pair) {
        Words<1>::store(strip + place(col * 16 + row, false), pair);
        Words<1>::store(strip + place(col * 16 + 16 + row, false), pair + 1);
      });
  }
};

// For an aligned output that is_from_sums_alone. The values go to boxes in shared memory, which the
// copy engine stores while the warpgroup goes on to its next tile.
template <int Cols> struct ByBoxes {
  const Output &c; // which lies as the sums do
  bool is_transposed;
  const void *tensor_map;
  char *boxes;
  int box_count; // a power of two
  int group, thread;

  // A strip of 64 columns is one box, or two for 32 bits. They leave when no more of them fit.
  MGPU_EARLY_INLINE __device__ void finish(const uint32_t *sums, unsigned problem, Unsigned row,
                                           Unsigned col) const {
    const int strip_boxes = is_16_bit(c.format) ? 1 : 2,
              last_slot = (box_count >> strip_boxes / 2) - 1;
    const int own = recomputed(thread);
    const Position at = {own / 32 * 16 + own % 32 / 4, own % 4 * 2};
    const bool is_as_summed = c.is_plain() && c.alpha == 1;
    const RowTerms<2> terms(Strip{c, problem, row + at.row, col, 8});
#pragma unroll
    for (int strip = 0; strip < strips; ++strip) {
      float values[cols][2];
      Strip::for_each([&](int j, int i) {
        values[j][i] = as_float(sums[32 * strip + j / 2 * 4 + 2 * i + j % 2]);
      });
      if (!is_as_summed) {
        if (c.has_integer_sums)
          Strip::for_each([&](int j, int i) { values[j][i] = float(int(as_bits(values[j][i]))); });
        terms.apply(Strip{c, problem, row + at.row, recomputed(col) + 64 * strip + at.col, 8},
                    values);
        activate(c.activation, values);
      }
      const int slot = strip & last_slot;
      if (slot == 0) {
        if (thread == 0)
          hopper::await_stores();
        hopper::group_barrier(group);
      }
      put(values, at, boxes + slot * strip_boxes * box_bytes);
      if (slot == last_slot || strip == strips - 1) {
        hopper::publish_to_copies();
        hopper::group_barrier(group);
        if (thread == 0)
          send(int(problem), int(row), int(col) + 64 * (strip - slot), slot + 1, strip_boxes);
      }
    }
  }

private:
  static constexpr int strips = divide_up(Cols, 64), cols = min(Cols, 64) / 4;
  using Strip = Places<2, cols, 8, 2>;

  MGPU_EARLY_INLINE __device__ void put(const float (&values)[cols][2], Position at,
                                        char *to) const {
    if (!is_16_bit(c.format))
      return put<4>(at, to, [&](int j, int i) { return as_bits(values[j][i]); });
    uint32_t pairs[cols / 2][2];
    const auto encode = [&](auto pair_of) MGPU_EARLY_INLINE {
      Places<2, cols / 2>::for_each(
          [&](int j, int i) { pairs[j][i] = pair_of(values[2 * j][i], values[2 * j + 1][i]); });
    };
    c.format == Format::half ? encode([](float x, float y) { return to_halves(x, y); })
                             : encode([](float x, float y) { return to_bfloat16s(x, y); });
    put<2>(at, to, [&](int j, int i) { return pairs[j / 2][i] >> (j % 2 * 16); });
  }

  // In boxes with the swizzle of 128 bytes. Where sums have no carry, it is linear under XOR.
  static constexpr int place(int line, int byte) {
    return byte / 128 * box_bytes + line * 128 + (byte % 128 ^ line % 8 * 16);
  }

  // code(j, i) is an element. For 16 bits and an even j, it has the next one above it.
  template <int Bytes, class Code>
  MGPU_EARLY_INLINE __device__ void put(Position at, char *to, Code code) const {
    const int own =
        recomputed(is_transposed ? place(at.row, at.col * Bytes) : place(at.col, at.row * Bytes));
    const auto address = [&](int line, int byte) {
      const int constant = place(line, byte);
      return to + (own ^ constant % 128) + (constant - constant % 128);
    };
    if (is_transposed)
      Places<2, cols / 2>::for_each([&](int j, int i) {
        const uint32_t words[] = {code(2 * j, i), code(2 * j + 1, i)};
        Words<Bytes / 2>::store(address(8 * i, 8 * j * Bytes), words);
      });
    else
      Strip::for_each([&](int j, int i) {
        store_code<Bytes>(address(j / 2 * 8 + j % 2, 8 * i * Bytes), code(j, i));
      });
  }

  MGPU_EARLY_INLINE __device__ void send(int problem, int row, int col, int count,
                                         int strip_boxes) const {
#pragma nounroll
    for (int box = 0; box < count * strip_boxes; ++box) {
      const int first = col + 64 * (box >> strip_boxes / 2), half = 32 * (box & (strip_boxes - 1));
      hopper::store_box(hopper::shared_address(boxes) + box * box_bytes, tensor_map,
                        (is_transposed ? first : row) + half, is_transposed ? row : first, problem);
    }
  }
};

} // namespace mgpu::matmul_impl

// An atom for low precision. It sees a row of A or a column of B as a line of 32-bit words:
//
//   C (rows x cols) += A (rows x depth words) * B (depth words x cols)
//
// A lane holds a_shape.pieces pieces of A, each a_shape.width neighbouring words from a_at(lane,
// piece), and likewise of B. A product does not depend on the order of its terms, so the pieces are
// wide whatever order the instruction documents, as long as A and B agree.
// A piece's place is the sum, with no carry, of the lane's first and of that piece in lane 0.
//
// A lane's sums are runs of 4 neighbouring rows, runs_down x runs_across of them. The first is at
// c_at(lane), the next one down 4 rows on, and the next one across cols / runs_across columns on.
// They are the bits of floats, or int32 for integers.
//
// An atom for 2:4 sparsity has one side compressed to half the words. The last word of that side
// is indices_of(lane, element bytes, read), where read(line, byte, count) gives a line's indices.
#pragma once

#include "backends/core/matrix_cores.hpp"
#include "backends/device/atom.hpp"
#include "backends/device/narrow/conversions.hpp"

namespace mgpu {

struct PieceShape {
  int pieces, width;
  bool is_compressed = false;
  bool is_shared_out = false; // by load_matrices, so that a lane gets other words than it names

  constexpr int words() const { return pieces * width + is_compressed; }
};

struct PiecePlace {
  int line, word;
};

// NVIDIA's ldmatrix. Lane 8q + r names 16 bytes of shared memory, and word t of those becomes word
// q of lane 4r + t.
__device__ inline void load_matrices(const void *own, uint32_t *words);

// Element `index` of a word.
template <Format F> __device__ auto element_of(uint32_t word, int index) {
  if constexpr (F == Format::int8)
    return int(int8_t(word >> 8 * index));
  else if constexpr (F == Format::half)
    return from_half(word >> 16 * index & 0xffff);
  else
    return as_float(F == Format::tf32 ? word : word >> 16 * index << 16);
}

// For GPUs without matrix cores: independent lanes with one run each.
template <int Lanes> struct PlainAtom {
  static constexpr int lanes = Lanes, rows = 16, cols = Lanes / 4, depth = 1;
  static constexpr int runs_down = 1, runs_across = 1;
  static constexpr PieceShape a_shape = {4, 1}, b_shape = {1, 1};

  static constexpr bool takes(Format a, Format b) { return multiplies(MatrixCores::none, a, b); }
  static constexpr PiecePlace a_at(int lane, int piece) { return {lane % 4 * 4 + piece, 0}; }
  static constexpr PiecePlace b_at(int lane, int) { return {lane / 4, 0}; }
  static constexpr Position c_at(int lane) { return {lane % 4 * 4, lane / 4}; }

  template <Format A, Format B>
  __device__ static void multiply(const uint32_t *a, const uint32_t *b, uint32_t *c) {
#pragma unroll
    for (int row = 0; row < 4; ++row)
#pragma unroll
      for (int e = 0; e < 4 / bytes_of(A); ++e) {
        const auto x = element_of<A>(a[row], e), y = element_of<B>(b[0], e);
        if constexpr (A == Format::int8)
          c[row] += uint32_t(x * y);
        else
          c[row] = as_bits(x * y + as_float(c[row]));
      }
  }
};

} // namespace mgpu

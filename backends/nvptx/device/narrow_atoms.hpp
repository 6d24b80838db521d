// Lane layouts of mma.sync and mma.sp in low precision, from the PTX ISA's "Matrix Fragments"
// sections. The instructions compute the transposed product. Their B takes the atom's rows in an
// order that leaves a lane four neighbours.
#pragma once

#include "backends/device/narrow/atom.hpp"

namespace mgpu::nvptx {

// m16n8, with 8 words of depth.
template <Format A, Format B>
__device__ void narrow_mma(const uint32_t (&a)[4], const uint32_t (&b)[2], uint32_t (&c)[4]);
// m16n8, with 16 words of depth. The last word of `a` is its metadata.
template <Format A, Format B>
__device__ void sparse_mma(const uint32_t *a, const uint32_t *b, uint32_t (&c)[4]);
__device__ inline uint32_t multiply_halves(uint32_t x, uint32_t y);

struct MmaSums {
  static constexpr int lanes = 32, rows = 16, cols = 16, depth = 16;
  static constexpr int runs_down = 1, runs_across = 2;

  static constexpr Position c_at(int lane) { return {lane % 4 * 4, lane / 4}; }

protected:
  // Each of the two instructions has two rows of every run.
  static constexpr int row_of(int lane, int instruction) {
    return lane / 8 * 4 + 2 * instruction + lane / 4 % 2;
  }
  template <class Issue> MGPU_EARLY_INLINE __device__ static void twice(uint32_t *c, Issue issue) {
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      uint32_t sums[] = {c[i], c[i + 1], c[i + 4], c[i + 5]};
      issue(i / 2, sums);
      c[i] = sums[0], c[i + 1] = sums[1], c[i + 4] = sums[2], c[i + 5] = sums[3];
    }
  }
};

// From shared memory, ldmatrix fills the instruction's registers in their order, which saves moves.
template <bool FromShared> struct NarrowMmaAtom : MmaSums {
  static constexpr PieceShape a_shape = {2, 4, false, FromShared}, b_shape = a_shape;

  static constexpr bool takes(Format a, Format b) { return multiplies(MatrixCores::ampere, a, b); }
  static constexpr PiecePlace a_at(int lane, int piece) {
    if (FromShared)
      return {row_of(lane % 8 * 4, piece), lane / 8 * 4};
    return {row_of(lane, piece), lane % 4 * 4};
  }
  static constexpr PiecePlace b_at(int lane, int piece) {
    if (FromShared)
      return {lane % 16, lane / 16 * 4 + 8 * piece};
    return {lane / 4 + 8 * piece, lane % 4 * 4};
  }

  template <Format A, Format B>
  MGPU_EARLY_INLINE __device__ static void multiply(const uint32_t *a, const uint32_t *b,
                                                    uint32_t *c) {
    const auto col = [&](int which, int w) {
      return b[FromShared ? 2 * w + which : 4 * which + w];
    };
#pragma unroll
    for (int w = 0; w < 4; w += is_fp8(A) ? 1 : 2)
      twice(c, [&](int piece, uint32_t(&sums)[4]) {
        const uint32_t *const row = a + 4 * piece + w;
        if constexpr (is_fp8(A))
          narrow_mma<Format::half, Format::half>({halves<B, 0>(col(0, w)), halves<B, 0>(col(1, w)),
                                                  halves<B, 1>(col(0, w)), halves<B, 1>(col(1, w))},
                                                 {halves<A, 0>(row[0]), halves<A, 1>(row[0])},
                                                 sums);
        else
          narrow_mma<B, A>({col(0, w), col(1, w), col(0, w + 1), col(1, w + 1)}, {row[0], row[1]},
                           sums);
      });
  }

private:
  // Of the GPUs before Blackwell, only sm_89 has mma.sync for fp8. This widens a word's even or odd
  // bytes, exactly. e5m2 is the top of a half. Moved down by a bit, e4m3 is a half 256 times too
  // small, and the carry out of its NaN completes the exponent.
  template <Format F, int Odd> __device__ static uint32_t halves(uint32_t word) {
    const uint32_t tops = (Odd ? word : word << 8) & 0xff00ff00;
    if constexpr (F == Format::e5m2)
      return tops;
    const uint32_t small = tops >> 1 & 0x3f803f80, nan = (small + 0x00800080) & 0x40004000;
    return multiply_halves(small | nan | (tops & 0x80008000), 0x5c005c00);
  }
};

struct SparseMmaAtom : MmaSums {
  static constexpr PieceShape a_shape = {8, 1}, b_shape = {4, 1, true};

  static constexpr bool takes(Format a, Format b) {
    return multiplies_sparse(MatrixCores::ampere, b, a);
  }
  static constexpr PiecePlace a_at(int lane, int piece) {
    return {row_of(lane, piece / 4), lane % 4 + piece % 4 * 4};
  }
  static constexpr PiecePlace b_at(int lane, int piece) {
    return {lane / 4 + piece % 2 * 8, lane % 4 + piece / 2 * 4};
  }
  // For sparsity selector 0. A warp of wgmma.sp has the same.
  template <class Read> __device__ static uint32_t indices_of(int lane, int bytes, Read read) {
    const int line = lane / 4;
    if (bytes == 1)
      return read(line + lane % 2 * 8, lane / 2 % 2 * 4, 4);
    return read(line, lane % 2 * 2, 2) | read(line + 8, lane % 2 * 2, 2) << 16;
  }

  template <Format A, Format B>
  MGPU_EARLY_INLINE __device__ static void multiply(const uint32_t *a, const uint32_t *b,
                                                    uint32_t *c) {
    twice(c, [&](int half, uint32_t(&sums)[4]) { sparse_mma<B, A>(b, a + 4 * half, sums); });
  }
};

} // namespace mgpu::nvptx

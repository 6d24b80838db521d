// Lane layouts of the 16 x 16 MFMA, SMFMAC and WMMA in low precision, from AMD's matrix instruction
// calculator.
#pragma once

#include "backends/device/narrow/atom.hpp"
#include "backends/device/recompute.hpp"

namespace mgpu::amdgpu {

// The words of A, and of B, that a lane gives to one dense instruction.
constexpr int instruction_words(MatrixCores cores, Format f) {
  using enum MatrixCores;
  if (is_rdna(cores))
    return (cores == rdna3 ? 4 : 2) * bytes_of(f);
  if (f == Format::tf32) // only CDNA 3 has an instruction. The others take that for float.
    return cores == cdna3 ? 2 : 1;
  if (cores == cdna4)
    return is_fp8(f) ? 2 : 4;
  return cores == cdna3 || f == Format::half || (cores == cdna2 && is_16_bit(f)) ? 2 : 1;
}

template <MatrixCores Cores, Format A, Format B>
__device__ void mfma(const uint32_t *a, const uint32_t *b, uint32_t *c);
template <MatrixCores Cores, Format A, Format B>
__device__ void wmma(const uint32_t *a, const uint32_t *b, uint32_t *c);
// Takes two words of A and then their indices, and four words of B.
template <MatrixCores Cores, Format A, Format B>
__device__ void smfmac(const uint32_t *a, const uint32_t *b, uint32_t *c);

struct MfmaSums {
  static constexpr int lanes = 64, rows = 16, cols = 16, depth = 16;
  static constexpr int runs_down = 1, runs_across = 1;
  static constexpr PieceShape b_shape = {1, 4};

  static constexpr PiecePlace b_at(int lane, int) { return {lane % 16, lane / 16 * 4}; }
  static constexpr Position c_at(int lane) { return {lane / 16 * 4, lane % 16}; }
};

template <MatrixCores Cores> struct NarrowMfmaAtom : MfmaSums {
  static constexpr PieceShape a_shape = b_shape;

  static constexpr bool takes(Format a, Format b) { return multiplies(Cores, a, b); }
  static constexpr PiecePlace a_at(int lane, int piece) { return b_at(lane, piece); }

  template <Format A, Format B>
  MGPU_EARLY_INLINE __device__ static void multiply(const uint32_t *a, const uint32_t *b,
                                                    uint32_t *c) {
#pragma unroll
    for (int w = 0; w < 4; w += instruction_words(Cores, A))
      mfma<Cores, A, B>(a + w, b + w, c);
    // On gfx908, LLVM 19 can lose sums that leave a divergent loop in accumulator registers.
    if constexpr (Cores == MatrixCores::cdna1)
#pragma unroll
      for (int e = 0; e < 4; ++e)
        c[e] = recomputed(c[e]);
  }
};

template <MatrixCores Cores> struct SmfmacAtom : MfmaSums {
  static constexpr PieceShape a_shape = {1, 2, true};

  static constexpr bool takes(Format a, Format b) { return multiplies_sparse(Cores, a, b); }
  static constexpr PiecePlace a_at(int lane, int) { return {lane % 16, lane / 16 * 2}; }
  template <class Read> __device__ static uint32_t indices_of(int lane, int bytes, Read read) {
    return bytes == 1 ? read(lane % 16, lane / 16 * 2, 2) : read(lane % 16, lane / 16, 1);
  }

  template <Format A, Format B>
  MGPU_EARLY_INLINE __device__ static void multiply(const uint32_t *a, const uint32_t *b,
                                                    uint32_t *c) {
    smfmac<Cores, A, B>(a, b, c);
  }
};

// On RDNA 3, both halves of a wave hold the whole of A and B, and their sums are the even and the
// odd rows. So A's rows go in interleaved.
template <MatrixCores Cores> struct WmmaAtom {
  static constexpr bool is_rdna3 = Cores == MatrixCores::rdna3;
  static constexpr int lanes = 32, rows = 16, cols = 16, depth = 8;
  static constexpr int runs_down = 2, runs_across = 1;
  static constexpr PieceShape a_shape = {is_rdna3 ? 2 : 1, 4}, b_shape = a_shape;

  static constexpr bool takes(Format a, Format b) { return multiplies(Cores, a, b); }
  static constexpr PiecePlace a_at(int lane, int piece) {
    return b_at(is_rdna3 ? lane % 2 * 8 + lane % 16 / 2 : lane, piece);
  }
  static constexpr PiecePlace b_at(int lane, int piece) {
    return {lane % 16, 4 * (is_rdna3 ? piece : lane / 16)};
  }
  static constexpr Position c_at(int lane) { return {lane / 16 * 8, lane % 16}; }

  template <Format A, Format B>
  MGPU_EARLY_INLINE __device__ static void multiply(const uint32_t *a, const uint32_t *b,
                                                    uint32_t *c) {
#pragma unroll
    for (int w = 0; w < (is_rdna3 ? 8 : 4); w += instruction_words(Cores, A))
      wmma<Cores, A, B>(a + w, b + w, c);
  }
};

} // namespace mgpu::amdgpu

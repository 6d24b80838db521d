// Lane layouts of v_mfma_f32_16x16x4 and v_mfma_f64_16x16x4, from AMD's matrix instruction
// calculator.
#pragma once

#include "backends/device/atom.hpp"

namespace mgpu::amdgpu {

__device__ inline void mfma_16x16x4(float a, float b, float (&c)[4]);
__device__ inline void mfma_16x16x4(double a, double b, double (&c)[4]);

template <class R> struct MfmaAtom {
  using Scalar = R;
  static constexpr bool collective = true;
  static constexpr int rows = 16, cols = 16, depth = 4, lanes = 64;
  static constexpr int a_count = 1, b_count = 1, c_count = 4;

  static constexpr Position a_at(int lane, int) { return {lane % 16, lane / 16}; }
  static constexpr Position b_at(int lane, int) { return {lane / 16, lane % 16}; }
  static constexpr Position c_at(int lane, int e) {
    return {lane % 16, sizeof(R) == 8 ? 4 * e + lane / 16 : 4 * (lane / 16) + e};
  }

  // The instruction computes the transposed product, so that neighbouring lanes hold neighbouring
  // rows of C and column-major stores coalesce.
  __device__ static void multiply(const R (&a)[1], const R (&b)[1], R (&c)[4]) {
    mfma_16x16x4(b[0], a[0], c);
  }
};

} // namespace mgpu::amdgpu

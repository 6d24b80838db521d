// Lane layouts of mma.sync in double precision, from the PTX ISA's "Matrix Fragments" sections.
#pragma once

#include "backends/device/atom.hpp"

namespace mgpu::nvptx {

__device__ inline void mma(const double (&a)[1], const double (&b)[1], double (&c)[2]); // m8n8k4
__device__ inline void mma(const double (&a)[2], const double (&b)[1], double (&c)[4]); // m16n8k4

template <int Rows> struct MmaAtom {
  using Scalar = double;
  static constexpr bool collective = true;
  static constexpr int rows = Rows, cols = 8, depth = 4, lanes = 32;
  static constexpr int a_count = Rows / 8, b_count = 1, c_count = Rows / 4;

  static constexpr Position a_at(int lane, int e) { return {lane / 4 + 8 * e, lane % 4}; }
  static constexpr Position b_at(int lane, int) { return {lane % 4, lane / 4}; }
  static constexpr Position c_at(int lane, int e) {
    return {lane / 4 + 8 * (e / 2), 2 * (lane % 4) + e % 2};
  }

  __device__ static void multiply(const double (&a)[a_count], const double (&b)[b_count],
                                  double (&c)[c_count]) {
    mma(a, b, c);
  }
};

using Sm80Atom = MmaAtom<8>;
using Sm90Atom = MmaAtom<16>; // on an H100, m16n8k8 is slower

} // namespace mgpu::nvptx

// Chooses the atom for gemm's block tiles, whose operands are in shared memory.
#pragma once

#include "backends/core/tiles.hpp"
#include "kernels/blas/gemm/slab.hpp"
#include "kernels/blas/gemm/tile.hpp"

namespace mgpu::gemm_impl {

// An FMA atom for element types without a matrix instruction. Each lane reads four adjacent
// elements of shared memory at a time, along whichever dimension is contiguous.
template <class T, Adjacent AlongA, Adjacent AlongB> struct WideFmaAtom {
  using Scalar = T;
  static constexpr bool collective = false;
  static constexpr int down = AlongA == Adjacent::span ? 4 : 1,
                       across = AlongB == Adjacent::span ? 4 : 1;
  static constexpr int rows = 8 * down, cols = 4 * across, depth = 4, lanes = 32;
  static constexpr int a_count = down * depth, b_count = across * depth, c_count = down * across;

  static constexpr Position a_at(int lane, int e) { return {lane % 8 * down + e % down, e / down}; }
  static constexpr Position b_at(int lane, int e) {
    return {e / across, lane / 8 * across + e % across};
  }
  static constexpr Position c_at(int lane, int e) {
    return {a_at(lane, e % down).row, b_at(lane, e / down).col};
  }

  MGPU_EARLY_INLINE __device__ static void multiply(const T (&a)[a_count], const T (&b)[b_count],
                                                    T (&c)[c_count]) {
#pragma unroll
    for (int p = 0; p < depth; ++p)
#pragma unroll
      for (int e = 0; e < c_count; ++e)
        c[e] = multiply_add(a[p * down + e % down], b[p * across + e / down], c[e]);
  }
};

template <class T, int Lanes, GemmTiles Tiles, Adjacent AlongA, Adjacent AlongB>
using BlockAtom =
    __type_pack_element<Tiles.has_wide_reads, AtomFor<T, Lanes>, WideFmaAtom<T, AlongA, AlongB>>;

} // namespace mgpu::gemm_impl

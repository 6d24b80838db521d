#pragma once

#include "kernels/blas/gemm/gemm.hpp"

namespace mgpu {

// A gemm whose square `a` has three views. op.a holds below the diagonal blocks, and `above` above
// them. One of the two has a row stride of 1, as `diagonal` has, and the other a column stride of
// 1. Only a whole GPU runs it.
template <class T> struct SymmTiles {
  static constexpr Int block = 64; // which any small tile's rows and depth divide
  Gemm<T> op;
  Matrix<const T> diagonal, above;
};

} // namespace mgpu

#pragma once

#include "kernels/blas/gemm/gemm.hpp"

namespace mgpu {

// A gemm with few columns, whose square `a` is cut into blocks. Those below the diagonal are
// op.a's, and the others come from two more views of that shape. Only a whole GPU runs it.
template <class T> struct PiecewiseGemm {
  static constexpr Int block_multiple = 128; // which any thin tile's rows and depth divide
  Gemm<T> op;
  Matrix<const T> diagonal, above;
  Int block;
};

} // namespace mgpu

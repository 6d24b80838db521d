#pragma once

#include "kernels/blas/gemm/gemm.hpp"

namespace mgpu {

// The part of C that a product changes: all of it, or the lower or upper trapezoid with the
// diagonal.
enum class Half : uint8_t { both, lower, upper };

// A gemm that updates only a Half of c, as gemmtr does. Only a whole GPU runs it. The rest of c
// must exist in memory, and may be read.
template <class T> struct TrapezoidGemm {
  Gemm<T> op;
  Half half;

  constexpr TrapezoidGemm transposed() const {
    return {op.transposed(), half == Half::both    ? half
                             : half == Half::lower ? Half::upper
                                                   : Half::lower};
  }
  constexpr bool changes(Offset i, Offset j) const {
    return half == Half::both || (half == Half::lower ? i >= j : i <= j);
  }
  constexpr bool has_element(Offset i, Offset j) const {
    return i < op.c.rows && j < op.c.cols && changes(i, j);
  }
  __device__ void finish(Offset i, Offset j, T sum) const {
    op.c(i, j) = load_scale_and_add(op.beta, &op.c(i, j), op.alpha * sum);
  }
  constexpr void arrays(auto visit) { op.arrays(visit); }
};

// In a batch: the same, with a wave for each small tile.
template <class T> struct TrapezoidByWaves {
  static constexpr Int largest_order = 96;
  TrapezoidGemm<T> product; // whose c is square
  bool has_real_diagonal;   // as in herk, whose scalars are real too

  constexpr void arrays(auto visit) { product.arrays(visit); }
};

} // namespace mgpu

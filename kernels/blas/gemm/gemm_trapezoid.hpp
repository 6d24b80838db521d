#pragma once

#include "kernels/blas/gemm/gemm.hpp"

namespace mgpu {

// The part of C that a product changes: all, or that on one side of the diagonal, and the diagonal.
enum class Half : uint8_t { both, lower, upper };

// For a whole GPU. The rest of c must exist, and may be read.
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
  constexpr void arrays(auto visit) { op.arrays(visit); }
};

} // namespace mgpu

// The "row in each lane" layout: a thread keeps one row of a narrow matrix in its registers. LU and
// Cholesky share the elimination step below.
// Every index must be a constant after unrolling, or the row would move to scratch memory.
#pragma once

#include "kernels/groups/groups.hpp"

namespace mgpu {

template <class T, int Width> struct RegisterRow {
  T at[Width];

  // A row's part of a rank-1 update: at[j] -= multiplier * pivot_row(j), from column `first` on.
  // Lanes that are not `active` keep their row but still call pivot_row, which may be a shuffle.
  template <class PivotRow>
  MGPU_EARLY_INLINE __device__ void eliminate(T multiplier, PivotRow pivot_row, int first = 0,
                                              bool active = true) {
#pragma unroll
    for (int j = first; j < Width; ++j)
      at[j] = select(active, multiply_add(-multiplier, pivot_row(j), at[j]), at[j]);
  }

  // Eliminates, and shifts the row left by one column. The pivot column is then always at[0], so
  // the loop over the columns needs no unrolling.
  template <class PivotRow>
  MGPU_EARLY_INLINE __device__ void eliminate_and_shift(T multiplier, PivotRow pivot_row) {
#pragma unroll
    for (int j = 1; j < Width; ++j)
      at[j - 1] = multiply_add(-multiplier, pivot_row(j), at[j]);
  }
};

} // namespace mgpu

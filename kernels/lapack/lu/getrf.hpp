#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/blas/triangular/trsm.hpp"

namespace mgpu {

// a = P L U, in place. Pivots count from 1. The info is the first column whose pivot is zero.
template <class T> struct Getrf {
  Matrix<T> a;
  Int *pivots;

  constexpr Int pivot_count() const { return min(a.rows, a.cols); }
  constexpr void arrays(auto visit) { visit(a.data, pivots); }
  constexpr Int mixed_order(Offset /*count*/) const { return a.empty() ? 0 : max(a.rows, a.cols); }

  // The two steps of a right-looking update, after the `count` columns from `first` have been
  // factored: the solve for U's block row, and the gemm on the trailing matrix. Both stop at column
  // `end`.
  constexpr Trsv<T> solve_right(Int first, Int count, Int end) const {
    return {unit_lower_triangle(a.block(first, first, count, count)),
            a.block(first, first + count, count, end - first - count)};
  }
  constexpr Gemm<T> subtract_right(Int first, Int count, Int end) const {
    const Int next = first + count;
    return subtract_product<T>(a.block(next, first, a.rows - next, count),
                               a.block(first, next, count, end - next),
                               a.block(next, next, a.rows - next, end - next));
  }
};

static_assert(IsMixable<Getrf<float>>);

} // namespace mgpu

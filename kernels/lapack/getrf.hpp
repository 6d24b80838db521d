#pragma once

#include "kernels/blas/gemm.hpp"
#include "kernels/blas/trsm.hpp"

namespace mgpu {

// a = P L U, in place. Pivots count from 1. The info is the first column whose pivot is zero.
template <class T> struct Getrf {
  Matrix<T> a;
  Int *pivots;

  constexpr Int steps() const { return min(a.rows, a.cols); }

  // Brings the columns up to `end` up to date with the `count` factored columns from `first`.
  template <class Execute>
  constexpr void update_right(Int first, Int count, Int end, Execute execute) const {
    const Int next = first + count;
    if (next == end)
      return;
    const Matrix<T> u = a.block(first, next, count, end - next);
    execute(Trsm<T>{Triangle::lower, Diagonal::unit, a.block(first, first, count, count), u});
    execute(subtract_product<T>(a.block(next, first, a.rows - next, count), u,
                                a.block(next, next, a.rows - next, end - next)));
  }
};

} // namespace mgpu

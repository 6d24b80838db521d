// A triangular matrix, or its inverse, times many columns. Where alpha is 0, neither is read.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/blas/level2/trmv.hpp"
#include "kernels/blas/level2/trsv.hpp"
#include "kernels/blas/level3/halves.hpp"

namespace mgpu {

template <class T, class Then>
constexpr bool scaling_leaves_work(Then &then, T alpha, Matrix<T> b) {
  if (alpha != T(1))
    then(Rescale<T>{alpha, whole(b)});
  return !b.empty() && alpha != T(0);
}

// b = alpha * inverse(a) * b
template <class T> struct Trsm {
  T alpha;
  Band<const T> a;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    if (scaling_leaves_work(then, alpha, b))
      by_halves(then, then.block_order(b.cols), [&](Trsv<T> block) { then(block); });
  }

  // Without alpha. The blocks on the diagonal go to solve_block.
  template <class Then> constexpr void by_halves(Then &then, Int block, auto solve_block) const {
    const Halves halves{b.rows, block, a.is_lower()};
    if (b.rows <= halves.block)
      return solve_block(Trsv<T>{a, b});
    for (Int start = 0; start < b.rows; start += halves.block) {
      if (const Span early = halves.before(start), late = halves.after(start); start > 0)
        then(subtract_product<T>(block_of(a.matrix, late, early), rows_of(b, early),
                                 rows_of(b, late)));
      const Span own = halves.diagonal(start);
      solve_block(Trsv<T>{a.square(own.first, own.count), rows_of(b, own)});
    }
  }
};

// b = alpha * a * b
template <class T> struct Trmm {
  T alpha;
  Band<const T> a;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    if (scaling_leaves_work(then, alpha, b))
      by_halves(then, then.block_order(b.cols), T(1), [&](Trmv<T> block) { then(block); });
  }

  // The blocks on the diagonal go to multiply_block, and the rest is scaled by `factor`.
  template <class Then>
  constexpr void by_halves(Then &then, Int block, T factor, auto multiply_block) const {
    const Halves halves{b.rows, block, a.is_lower()};
    if (b.rows <= halves.block)
      return multiply_block(Trmv<T>{a, b});
    for (Int start = (b.rows - 1) & -halves.block; start >= 0; start -= halves.block) {
      const Span own = halves.diagonal(start);
      multiply_block(Trmv<T>{a.square(own.first, own.count), rows_of(b, own)});
      if (const Span early = halves.before(start), late = halves.after(start); start > 0)
        then(Gemm<T>{factor, block_of(a.matrix, late, early), rows_of(b, early), T(1),
                     rows_of(b, late)});
    }
  }
};

// A triangular solve, as a step of a LAPACK routine.
template <class T, class Then> constexpr void solve(Then &then, Band<const T> a, Matrix<T> b) {
  if constexpr (!Then::is_gpu_thread)
    if (a.is_full_triangle())
      return then(Trsm<T>{T(1), a, b});
  then(Trsv<T>{a, b});
}

} // namespace mgpu

#pragma once

#include "kernels/blas/trsm.hpp"
#include "kernels/lapack/laswp.hpp"

namespace mgpu {

// b = inverse(op(a)) * b, from a's LU factors.
template <class T> struct Getrs {
  Transpose transpose;
  Matrix<const T> lu;
  const Int *pivots;
  Matrix<T> b;

  template <class Execute> constexpr void solve(Execute execute) const {
    if (b.empty())
      return;
    const bool plain = transpose == Transpose::none;
    const Matrix<const T> factors = apply(transpose, lu);
    if (plain)
      execute(Laswp<T>{Direction::forward, pivots, 0, b.rows, b});
    execute(Trsm<T>{Triangle::lower, plain ? Diagonal::unit : Diagonal::stored, factors, b});
    execute(Trsm<T>{Triangle::upper, plain ? Diagonal::stored : Diagonal::unit, factors, b});
    if (!plain)
      execute(Laswp<T>{Direction::backward, pivots, 0, b.rows, b});
  }
};

} // namespace mgpu

#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/blas/level3/trsm.hpp"

namespace mgpu {

// b = inverse(op(a)) * b, from a's LU factors.
template <class T> struct Getrs {
  Transpose transpose;
  Matrix<const T> lu;
  const Int *pivots;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    if (b.empty())
      return;
    const bool is_untransposed = transpose == Transpose::none;
    const Matrix<const T> factors = apply(transpose, lu);
    if (is_untransposed)
      then(Laswp<T>::of_all_rows(Direction::forward, pivots, b));
    solve<T>(then, {factors, unbounded, 0, is_untransposed}, b);
    solve<T>(then, {factors, 0, unbounded, !is_untransposed}, b);
    if (!is_untransposed)
      then(Laswp<T>::of_all_rows(Direction::backward, pivots, b));
  }
};

} // namespace mgpu

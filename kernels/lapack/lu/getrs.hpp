#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/blas/triangular/trsm.hpp"

namespace mgpu {

// b = inverse(op(a)) * b, from a's LU factors.
template <class T> struct Getrs {
  Transpose transpose;
  Matrix<const T> lu;
  const Int *pivots;
  Matrix<T> b;

  constexpr Band<const T> lower() const {
    return {apply(transpose, lu), unbounded, 0, transpose == Transpose::none};
  }
  constexpr Band<const T> upper() const {
    return {apply(transpose, lu), 0, unbounded, transpose != Transpose::none};
  }

  template <class Then> constexpr void steps(Then &then) const {
    if (b.empty())
      return;
    const bool is_untransposed = transpose == Transpose::none;
    if (is_untransposed)
      then(Laswp<T>::of_all_rows(Direction::forward, pivots, b));
    solve<T>(then, lower(), b);
    solve<T>(then, upper(), b);
    if (!is_untransposed)
      then(Laswp<T>::of_all_rows(Direction::backward, pivots, b));
  }
};

} // namespace mgpu

// Householder reductions of a square matrix by columns, on a whole GPU.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// sytrd of the lower half, which becomes LAPACK's.
template <class T> struct Tridiagonalise {
  Matrix<T> a;
  Vector<Real<T>> diagonal, off_diagonal;
  Vector<T> taus;

  constexpr Tridiagonalise from(Int k) const {
    return {a.block(k, k, a.rows - k, a.rows - k), diagonal.from(k), off_diagonal.from(k),
            taus.from(k)};
  }
};

// a = Q B transpose(P), with a real upper bidiagonal B. Step 2 k reflects column k for Q, and step
// 2 k + 1 row k for P. Each stores its vector in that line, its element of B in `elements`, and its
// tau.
template <class T> struct Bidiagonalise {
  Matrix<T> a;
  Real<T> *elements;
  T *taus;

  constexpr Bidiagonalise from(Int k) const {
    return {a.block(k, k, a.rows - k, a.rows - k), elements + 2 * k, taus + 2 * k};
  }
  // The line of a step, from its element of B on.
  constexpr Vector<T> line(Int step) const {
    return step % 2 == 0 ? a.column(step / 2).from(step / 2) : a.row(step / 2).from(step / 2 + 1);
  }
};

} // namespace mgpu

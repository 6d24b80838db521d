#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// The least-squares solution of minimum norm, for an a of any rank, which it destroys. Singular
// values up to rcond times the largest count as 0. b has max(rows, cols) rows. Every thread of a
// group writes the rank. If a or b is not finite, the values become NaN and the info is above 0.
template <class T> struct Gelsd {
  Matrix<T> a, b;
  Vector<Real<T>> values;
  Real<T> rcond;
  Int *rank;

  constexpr bool counts(Real<T> value, Real<T> largest) const {
    return value > (0 < rcond && rcond < 1 ? rcond : Limits<Real<T>>::epsilon / 2) * largest;
  }
};

} // namespace mgpu

#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// One triangle of a square CSR matrix. Entries in the other triangle, and on a unit diagonal, are
// ignored.
template <class T> struct SparseTriangle {
  Pattern pattern;
  const T *values;
  bool is_upper, is_unit;

  constexpr bool is_beside_diagonal(Offset row, Offset column) const {
    return is_upper ? column > row : column < row;
  }
};

// The info is the first row whose diagonal is zero or missing.
template <class T> struct SparseZero {
  SparseTriangle<T> a;

  constexpr Offset breadth() const { return a.pattern.rows; }
};

// x = op(a)^-1 * x
template <class T> struct SparseSubstitution {
  Transpose transpose;
  SparseTriangle<T> a;
  Vector<T> x;

  constexpr bool gathers() const { return transpose == Transpose::none; }
  constexpr Offset row_at(Offset step) const {
    return a.is_upper == gathers() ? x.size - 1 - step : step;
  }
  constexpr T value(Offset at) const {
    return select(transpose == Transpose::conjugate, conjugate(a.values[at]), a.values[at]);
  }
};

// A singular matrix leaves x alone.
template <class T> struct Csrsv {
  SparseSubstitution<T> substitution;

  template <class Then> __device__ void steps(Then &then) const {
    if (!substitution.a.is_unit)
      then(SparseZero<T>{substitution.a});
    then(substitution);
  }
};

} // namespace mgpu

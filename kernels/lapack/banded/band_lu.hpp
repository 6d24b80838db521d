// LU of a band matrix. The upper band has room for the fill-in: `below` more diagonals.
#pragma once

#include "kernels/blas/level2/trsv.hpp"

namespace mgpu {

// As Getrf, but a row swap does not move the multipliers of earlier columns.
template <class T> struct Gbtrf {
  Band<T> a;
  Int *pivots;

  constexpr Offset breadth() const {
    return Offset(min(a.below, a.rows())) * min(a.above, a.cols()) / 8;
  }
};

// Applies Gbtrf's swaps and eliminations to b, or their transposes in reverse.
template <class T> struct BandElimination {
  Transpose transpose;
  Band<const T> lu;
  const Int *pivots;
  Matrix<T> b;

  constexpr Offset breadth() const { return b.cols; }
};

template <class T> struct Gbtrs {
  Transpose transpose;
  Band<const T> lu;
  const Int *pivots;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    if (b.empty())
      return;
    const BandElimination<T> elimination{transpose, lu, pivots, b};
    if (transpose == Transpose::none)
      then(elimination);
    then(Trsv<T>{apply(transpose, Band<const T>{lu.matrix, 0, lu.above}), b});
    if (transpose != Transpose::none)
      then(elimination);
  }
};

template <class T> struct Gbsv {
  Band<T> a;
  Int *pivots;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    then(Gbtrf<T>{a, pivots});
    then(Gbtrs<T>{Transpose::none, a, pivots, b});
  }
};

} // namespace mgpu

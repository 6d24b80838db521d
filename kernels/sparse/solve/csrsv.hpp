#pragma once

#include "kernels/sparse/solve/transposed_pattern.hpp"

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

// x = op(a)^-1 * x. The info is the first row whose diagonal is zero or missing, and x then stays.
template <class T> struct Csrsv {
  Transpose transpose;
  SparseTriangle<T> a;
  Matrix<T> x;
  const Int *plan = nullptr; // see schedule.hpp. Only a whole GPU uses it.
  Int plan_length = 0;

  constexpr Offset breadth() const { return x.cols; }
  constexpr bool gathers() const { return transpose == Transpose::none; }
  constexpr Offset row_at(Offset step) const {
    return a.is_upper == gathers() ? x.rows - 1 - step : step;
  }
  constexpr T applied(T value) const {
    return select(transpose == Transpose::conjugate, conjugate(value), value);
  }
};

// Writes op(a) with the help of a long plan. The info is 1 unless that lists each column's entries
// by rising row, which is the order that Reorder would give them.
template <class T> struct TransposeByPlan {
  Csrsv<T> solve;
  NewCsr<T> result;
};

} // namespace mgpu

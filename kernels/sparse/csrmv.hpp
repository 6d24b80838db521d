#pragma once

#include "kernels/operation.hpp"

namespace mgpu {

// Columns may be unsorted and repeated. Both kinds of index count from `base`.
template <class T> struct CsrMatrix {
  Int rows, cols, entries, base;
  const T *values;
  const Int *row_starts, *columns;
};

// y = alpha * op(a) * x + beta * y. Where beta is 0, y is not read; where a has no entries, neither
// a nor x is.
template <class T> struct Csrmv {
  Transpose transpose;
  T alpha;
  CsrMatrix<T> a;
  const T *x;
  T beta;
  T *y;

  constexpr Int y_length() const { return transpose == Transpose::none ? a.rows : a.cols; }
  constexpr bool gathers() const { return transpose == Transpose::none && a.entries > 0; }
};

} // namespace mgpu

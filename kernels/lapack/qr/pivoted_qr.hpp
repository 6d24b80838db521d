#pragma once

#include "kernels/lapack/qr/qr.hpp"

namespace mgpu {

// QR with column pivoting. A column whose entry is not 0 goes to the front and stays there. On
// return, an entry is the number of the column that went to its place, counted from 1.
template <class T> struct Geqp3 {
  Matrix<T> a;
  Int *columns;
  Vector<T> taus;

  constexpr Offset breadth() const {
    return max(breadth_of_columns(a.rows, a.cols), Offset(a.rows) * a.cols / 16);
  }
};

} // namespace mgpu

#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// b = a * b for a triangular a, unblocked.
template <class T> struct Trmv {
  Band<const T> a;
  Matrix<T> b;

  constexpr Offset breadth() const { return Offset(b.rows) * b.cols; }
};

} // namespace mgpu

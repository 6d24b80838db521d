#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// b = inverse(a) * b for a triangular a, by unblocked substitution.
template <class T> struct Trsv {
  Band<const T> a;
  Matrix<T> b;

  constexpr Offset breadth() const {
    return Offset(min(b.rows, max(a.below, a.above))) * b.cols / 8;
  }
  constexpr void arrays(auto visit) { visit(a.matrix.data, b.data); }
};

} // namespace mgpu

#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// c = alpha * a * b + beta * c, where one triangle of a is stored. As in Gemm, a zero alpha or beta
// leaves its operands unread.
template <class T> struct Symm {
  T alpha;
  Band<const T> a;
  Symmetry symmetry;
  Matrix<const T> b;
  T beta;
  Matrix<T> c;

  constexpr Int depth() const { return alpha == T(0) ? 0 : c.rows; }
  constexpr bool changes_nothing() const { return c.empty() || (alpha == T(0) && beta == T(1)); }
  constexpr Offset breadth() const { return Offset(c.rows) * c.cols; }
};

} // namespace mgpu

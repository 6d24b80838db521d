#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/blas/level3/halves.hpp"

namespace mgpu {

template <class T> struct SymmDiagonal;

// c = alpha * a * b + beta * c, where one triangle of a is stored. As in Gemm, a zero alpha or beta
// leaves its operands unread.
template <class T> struct Symm {
  T alpha;
  Band<const T> a;
  Symmetry symmetry;
  Matrix<const T> b;
  T beta;
  Matrix<T> c;

  template <class Then> constexpr void steps(Then &then) const {
    if (c.empty() || (alpha == T(0) && beta == T(1)))
      return;
    const Halves halves{c.rows, alpha == T(0) ? unbounded : then.block_order(c.cols)};
    then(SymmDiagonal<T>{*this, halves.block});
    add_rectangles(then, halves);
  }

  // The products with all of a but its diagonal blocks.
  template <class Then> constexpr void add_rectangles(Then &then, Halves halves) const {
    const Matrix<const T> lower = a.is_lower() ? a.matrix : mirrored(a.matrix, symmetry);
    for (Int boundary = halves.block; boundary < c.rows; boundary += halves.block) {
      Span from = halves.before(boundary), to = halves.after(boundary);
      Matrix<const T> rectangle = block_of(lower, to, from);
#pragma nounroll
      for (int side = 0; side < 2; ++side) {
        then(Gemm<T>{alpha, rectangle, rows_of(b, from), T(1), rows_of(c, to)});
        rectangle = mirrored(rectangle, symmetry);
        from = to;
        to = halves.before(boundary);
      }
    }
  }
};

// The part of a Symm that uses the diagonal blocks of a. It also applies beta.
template <class T> struct SymmDiagonal {
  Symm<T> product;
  Int block;

  constexpr Offset breadth() const { return Offset(product.c.rows) * product.c.cols; }
};

} // namespace mgpu

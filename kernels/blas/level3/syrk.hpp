#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/blas/level3/halves.hpp"

namespace mgpu {

template <class T> struct SyrkDiagonal;

// One triangle of c = alpha * a * mirrored(b) + beta * c. With `twice`, as in syr2k and her2k, the
// mirror image of that product is added too. As in Gemm, a zero alpha or beta leaves its operands
// unread. A Hermitian diagonal comes out real.
template <class T> struct Syrk {
  T alpha;
  Matrix<const T> a, b;
  T beta;
  Band<T> c;
  Symmetry symmetry;
  bool twice = false;

  constexpr Int depth() const { return alpha == T(0) ? 0 : a.cols; }
  constexpr int terms() const { return twice ? 2 : 1; }

  // The gemm of term 0 or 1 for a block of c. Only term 0 applies beta.
  constexpr Gemm<T> term(int which, Span rows, Span cols) const {
    const bool first = which == 0;
    const T factor = first || symmetry != Symmetry::hermitian ? alpha : conjugate(alpha);
    return {depth() == 0 ? T(0) : factor, rows_of(first ? a : b, rows),
            mirrored(rows_of(first ? b : a, cols), symmetry), first ? beta : T(1),
            block_of(c.matrix, rows, cols)};
  }

  template <class Then> constexpr void steps(Then &then) const {
    if (c.empty() || (depth() == 0 && beta == T(1)))
      return;
    const Halves halves{c.rows(), then.block_order(depth())};
    then(SyrkDiagonal<T>{*this, halves.block});
    for (Int boundary = halves.block; boundary < c.rows(); boundary += halves.block) {
      const Span early = halves.before(boundary), late = halves.after(boundary);
#pragma nounroll
      for (int which = 0; which < terms(); ++which)
        then(term(which, c.is_lower() ? late : early, c.is_lower() ? early : late));
    }
  }
};

// The part of a Syrk that updates the diagonal blocks of c.
template <class T> struct SyrkDiagonal {
  Syrk<T> update;
  Int block;

  constexpr Offset breadth() const { return Offset(update.c.rows()) * min(block, update.c.rows()); }
  constexpr void arrays(auto visit) { visit(update.a.data, update.b.data, update.c.matrix.data); }
  constexpr Int loose_threads() const { return at_most_int(breadth()); }
};

static_assert(IsLoose<SyrkDiagonal<float>>);

} // namespace mgpu

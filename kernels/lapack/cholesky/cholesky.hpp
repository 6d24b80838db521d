// Cholesky's factorisation of a full or banded matrix, and its solves. The info is the first pivot
// that is NaN or not positive.
#pragma once

#include "kernels/blas/level3/syrk.hpp"
#include "kernels/blas/triangular/trsm.hpp"

namespace mgpu {

// a = L adjoint(L) in a lower band, unblocked.
template <class T> struct Potf2 {
  // Up to this order, a wave keeps the matrix in its registers.
  static constexpr int order_for_lanes = sizeof(T) < 16 ? 32 : 16;
  Band<T> a;
  Int info_offset = 0;

  constexpr Offset breadth() const { return min(a.rows(), a.below); }
  constexpr void arrays(auto visit) { visit(a.matrix.data); }
};

template <class T> struct Potrf {
  Band<T> a;
  Int info_offset = 0;

  // Left-looking and blocked. An upper triangle is factored through its transpose, which is the
  // lower triangle of conjugate(a), whose factor is transpose(U).
  template <class Then> constexpr void steps(Then &then) const {
    const Band<T> l = a.as_lower();
    const Int n = l.rows();
    if constexpr (!Then::is_gpu_thread)
      if (constexpr Int block = Potf2<T>::order_for_lanes;
          l.is_full_triangle() && n > block && then.block_order(n) != unbounded) {
        for (Int first = 0; first < n; first += block)
          factor_columns(then, l, first, min(block, n - first));
        return;
      }
    then(Potf2<T>{l, info_offset});
  }

private:
  template <class Then>
  constexpr void factor_columns(Then &then, Band<T> l, Int first, Int count) const {
    const Int next = first + count, rest = l.rows() - next;
    const Band<T> corner = l.square(first, count);
    const Matrix<T> left = l.matrix.block(first, 0, count, first);
    const Matrix<T> panel = l.matrix.block(next, first, rest, count);
    then(SyrkDiagonal<T>{{T(-1), left, left, T(1), corner, Symmetry::hermitian}, unbounded});
    then(Potf2<T>{corner, info_offset + first});
    then(subtract_product<T>(l.matrix.block(next, 0, rest, first), left.adjoint(), panel));
    then(Trsv<T>{corner.conjugates(), panel.transposed()});
  }
};

// The L of a = L adjoint(L), from either stored factor.
template <class T> constexpr Band<T> lower_factor(Band<T> factor) {
  return factor.is_lower() ? factor : factor.adjoint();
}

template <class T> struct Potrs {
  Band<const T> factor;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    solve<T>(then, lower_factor(factor), b);
    solve<T>(then, lower_factor(factor).adjoint(), b);
  }
};

template <class T> struct Posv {
  Band<T> a;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    then(Potrf<T>{a});
    then(Potrs<T>{a, b});
  }
};

} // namespace mgpu

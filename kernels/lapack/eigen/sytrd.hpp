// The reduction of a Hermitian matrix to real tridiagonal form, and the use of its reflectors. The
// reflectors of an upper half run from the last column, so gemm gets reversed copies of them.
#pragma once

#include "kernels/lapack/eigen/hermitian.hpp"

namespace mgpu {

// sytrd of a lower half, unblocked.
template <class T> struct Sytd2 {
  Matrix<T> a;
  Vector<Real<T>> diagonal, off_diagonal;
  Vector<T> taus;

  constexpr Offset breadth() const { return a.rows; }
};

// Moves those reflectors one column to the right, and makes the first row and column the
// identity's.
template <class T> struct ShiftReflectors {
  Matrix<T> a;

  constexpr Offset breadth() const { return a.rows; }
};

namespace eigen_impl {

template <class T> constexpr Vector<T> from_first_column(const auto &half, Vector<T> x) {
  return half.is_lower() || x.empty() ? x : x.reversed();
}
template <class T> constexpr Matrix<T> under_diagonal(Matrix<T> a) {
  return a.block(1, 0, a.rows - 1, a.cols - 1);
}

} // namespace eigen_impl

template <class T> struct Sytrd {
  Band<T> half;
  Vector<Real<T>> diagonal, off_diagonal;
  Vector<T> taus;

  template <class Then> constexpr void steps(Then &then) const {
    using eigen_impl::from_first_column;
    const Int n = half.rows();
    if (n == 0)
      return;
    const Sytd2<T> op{from_first_column(half), from_first_column(half, diagonal),
                      from_first_column(half, off_diagonal), from_first_column(half, taus)};
    if constexpr (GivesWorkspace<Then>)
      if (eigen_impl::takes_blocks(then, n))
        return by_blocks(then, op);
    then(op);
  }

private:
  template <class Then> static void by_blocks(Then &then, const Sytd2<T> &op) {
    const MatrixWorkspace<T> copy(then, op.a.rows, op.a.cols);
    then(HermitianCopy<T>{lower_triangle(copy.matrix), lower_triangle(op.a)});
    then(Tridiagonalise<T>{copy.matrix, op.diagonal, op.off_diagonal, op.taus});
    then(Lacpy<T>{lower_triangle(copy.matrix), op.a});
  }
};

// Replaces all of the matrix by the Q of the reflectors in its stored half.
template <class T> struct Orgtr {
  Band<T> half;
  Vector<const T> taus;

  template <class Then> constexpr void steps(Then &then) const {
    const Int n = half.rows();
    if (n == 0)
      return;
    const Matrix<T> a = eigen_impl::from_first_column(half);
    if constexpr (GivesWorkspace<Then>)
      if (then.block_order(n) != unbounded)
        return by_blocks(then, a);
    then(ShiftReflectors<T>{a});
    then(form(a));
  }

private:
  constexpr Orgqr<T> form(Matrix<T> q) const {
    return {q.block(1, 1, q.rows - 1, q.cols - 1), eigen_impl::from_first_column(half, taus)};
  }

  template <class Then> void by_blocks(Then &then, Matrix<T> a) const {
    const MatrixWorkspace<T> q(then, a.rows, a.cols);
    then(Laset<T>{whole(q.matrix.block(0, 0, 1, 1)), T(1), T(1)});
    then(Lacpy<T>{lower_triangle(eigen_impl::under_diagonal(a)), form(q.matrix).a});
    then(form(q.matrix));
    then(Lacpy<T>{whole(q.matrix), a});
  }
};

// c = op(Q) * c, or c * op(Q).
template <class T> struct Ormtr {
  Band<const T> half;
  Vector<const T> taus;
  bool from_left, adjoint;
  Matrix<T> c;

  template <class Then> constexpr void steps(Then &then) const {
    if (c.empty() || half.rows() == 1)
      return;
    const Matrix<T> along = from_left ? c : c.transposed();
    const Matrix<T> rest =
        (half.is_lower() ? along : along.upside_down()).block(1, 0, along.rows - 1, along.cols);
    const Ormqr<T> op{eigen_impl::under_diagonal(eigen_impl::from_first_column(half)),
                      eigen_impl::from_first_column(half, taus), from_left, adjoint,
                      from_left ? rest : rest.transposed()};
    if constexpr (GivesWorkspace<Then>)
      if (!half.is_lower() && then.block_order(c.cols) != unbounded)
        return on_copies(then, op);
    then(op);
  }

private:
  template <class Then> static void on_copies(Then &then, const Ormqr<T> &op) {
    const MatrixWorkspace<T> reflectors(then, op.reflectors.rows, op.reflectors.cols);
    const MatrixWorkspace<T> copy(then, op.c.rows, op.c.cols);
    then(Lacpy<T>{lower_triangle(op.reflectors), reflectors.matrix});
    then(Lacpy<T>{whole(op.c), copy.matrix});
    then(Ormqr<T>{reflectors.matrix, op.taus, op.from_left, op.adjoint, copy.matrix});
    then(Lacpy<T>{whole(copy.matrix), op.c});
  }
};

} // namespace mgpu

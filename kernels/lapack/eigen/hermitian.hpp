// The Hermitian eigenproblems. A whole GPU reduces a copy to tridiagonal form in blocks, solves
// that, and transforms the vectors back by gemm. Groups, and tiny orders, take the QR iteration.
#pragma once

#include "backends/launch/queue.hpp"
#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/lapack/eigen/syev.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/lapack/tridiagonal_eigen/tridiagonal_eigen.hpp"

namespace mgpu {

// The band `a` gets its elements of the Hermitian matrix of which `half` is the stored triangle.
template <class T> struct HermitianCopy {
  Band<T> a;
  Band<const T> half;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const {
    return mirrored_value(half, Symmetry::hermitian, i, j);
  }
};

// A full copy, scaled into the safe range. *factor undoes that. If the matrix is not finite,
// `values` become NaN and the info is above 0.
template <class T> struct ScaledHermitianCopy {
  Band<T> half;
  Matrix<T> copy;
  Real<T> *factor;
  Vector<Real<T>> values;

  constexpr Offset breadth() const { return Offset(copy.rows) * copy.cols / 4; }
};

// sytrd for a matrix by columns, with both halves stored. The lower one becomes LAPACK's, and the
// upper one is destroyed.
template <class T> struct Tridiagonalise {
  Matrix<T> a;
  Vector<Real<T>> diagonal, off_diagonal;
  Vector<T> taus;
};

namespace eigen_impl {

constexpr Int largest_unblocked_order = 8;

template <class Then> constexpr bool takes_blocks(Then &then, Int order) {
  return order > largest_unblocked_order && then.block_order(order) != unbounded;
}
template <class T> Matrix<Real<T>> real_parts_of(Matrix<T> a) {
  return {real_parts(a.column(0)).data, a.rows, a.cols, real_parts(a.column(0)).stride,
          real_parts(a.row(0)).stride};
}
constexpr Offset aligned_pitch(Int rows) { return divide_up<Offset>(rows, 32) * 32; }

// Zeroed, and by columns that suit gemm's wide loads.
template <class T> struct MatrixWorkspace {
  Workspace<T> memory;
  Matrix<T> matrix;

  MatrixWorkspace(GivesWorkspace auto &then, Int rows, Int cols)
      : memory(then.template workspace<T>(aligned_pitch(rows) * cols)),
        matrix{memory.data(), rows, cols, 1, aligned_pitch(rows)} {}
};

// LAPACK treats an upper half as the lower half of the matrix with its rows and columns reversed.
template <class T> constexpr Matrix<T> from_first_column(Band<T> half) {
  return half.is_lower() ? half.matrix : half.matrix.reversed();
}

} // namespace eigen_impl

template <class T> struct HermitianEigen {
  Syev<T> problem;

  template <class Then> constexpr void steps(Then &then) const {
    if constexpr (GivesWorkspace<Then>)
      if (eigen_impl::takes_blocks(then, problem.order()))
        return by_blocks(then);
    then(problem);
  }

private:
  template <class Then> void by_blocks(Then &then) const {
    using R = Real<T>;
    const Int n = problem.order();
    const eigen_impl::MatrixWorkspace<T> room(then, n, n + 1);
    const auto reals = then.template workspace<R>(2 * Offset(n));
    const Matrix<T> copy = room.matrix.block(0, 0, n, n), a = problem.a.matrix;
    R *const diagonal = reals.data(), *const off_diagonal = diagonal + n;
    R *const factor = off_diagonal + n - 1;
    const Vector<T> taus = room.matrix.column(n).from(1);
    const Band<T> half = lower_triangle(eigen_impl::from_first_column(problem.a));

    then(ScaledHermitianCopy<T>{half, copy, factor, problem.values});
    then(Tridiagonalise<T>{copy, {diagonal, n, 1}, {off_diagonal, n - 1, 1}, taus});
    if (!problem.wants_vectors)
      return then(TridiagonalEigen<R>{diagonal, off_diagonal, factor, problem.values, {}});
    if (is_complex<T>)
      then(Laset<T>{whole(a), T(0), T(0)});
    then(TridiagonalEigen<R>{diagonal, off_diagonal, factor, problem.values,
                             eigen_impl::real_parts_of(a)});
    then(Ormqr<T>{copy.block(1, 0, n - 1, n - 1), taus, true, false, a.block(1, 0, n - 1, n)});
    if (!problem.a.is_lower()) {
      then(Lacpy<T>{whole(a.upside_down()), copy});
      then(Lacpy<T>{whole(copy), a});
    }
  }
};

// sygst. A whole GPU multiplies a full copy by the factor from each side in turn.
template <class T> struct StandardForm {
  Sygst<T> problem;

  template <class Then> constexpr void steps(Then &then) const {
    if constexpr (GivesWorkspace<Then>)
      if (eigen_impl::takes_blocks(then, problem.a.rows()))
        return by_blocks(then);
    then(problem);
  }

private:
  template <class Then> void by_blocks(Then &then) const {
    const eigen_impl::MatrixWorkspace<T> room(then, problem.a.rows(), problem.a.rows());
    const Matrix<T> copy = room.matrix;
    const Band<const T> l = lower_factor(problem.factor);
    then(HermitianCopy<T>{whole(copy), problem.a});
    if (problem.pencil == Pencil::a_x_is_lambda_b_x) {
      then(Trsm<T>{T(1), l, copy});
      then(Trsm<T>{T(1), l.conjugates(), copy.transposed()});
    } else {
      then(Trmm<T>{T(1), l.adjoint(), copy});
      then(Trmm<T>{T(1), l.transposed(), copy.transposed()});
    }
    then(HermitianCopy<T>{problem.a, problem.a.with(copy)});
  }
};

// For a b that is not positive definite, the info is the order plus Potrf's.
template <class T> struct Sygv {
  Pencil pencil;
  Syev<T> standard;
  Band<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    then(Potrf<T>{b, b.rows()});
    then(StandardForm<T>{{pencil, standard.a, b}});
    then(HermitianEigen<T>{standard});
    if (!standard.wants_vectors)
      return;
    const Band<const T> l = lower_factor(b);
    const Matrix<T> vectors = standard.a.matrix;
    const bool multiplies = pencil == Pencil::b_a_x_is_lambda_x;
    if constexpr (GivesWorkspace<Then>) // a group is spared gemm's code
      multiplies ? then(Trmm<T>{T(1), l, vectors}) : then(Trsm<T>{T(1), l.adjoint(), vectors});
    else
      multiplies ? then(Trmv<T>{l, vectors}) : then(Trsv<T>{l.adjoint(), vectors});
  }
};

static_assert(IsElementwise<HermitianCopy<float>>);

} // namespace mgpu

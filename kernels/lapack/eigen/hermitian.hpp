// The Hermitian eigenproblems. A whole GPU reduces a copy to tridiagonal form in blocks, solves
// that, and transforms the vectors back by gemm. Groups, and tiny orders, take the QR iteration.
#pragma once

#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/lapack/eigen/syev.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/lapack/reduction/two_stage.hpp"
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
  constexpr void arrays(auto visit) { visit(a.matrix.data, half.matrix.data); }
};

// A copy of the lower half, scaled into the safe range. *factor undoes that. If the matrix is not
// finite, `values` become NaN and the info is above 0.
template <class T> struct ScaledHermitianCopy {
  Band<T> half;
  Matrix<T> copy;
  Real<T> *factor;
  Vector<Real<T>> values;

  constexpr Offset breadth() const { return Offset(copy.rows) * copy.cols / 4; }
};

namespace eigen_impl {

constexpr Int largest_unblocked_order = 8;

template <class Then> constexpr bool takes_blocks(Then &then, Int order) {
  return order > largest_unblocked_order && then.block_order(order) != unbounded;
}

// LAPACK treats an upper half as the lower half of the matrix with its rows and columns reversed.
template <class T> constexpr Matrix<T> from_first_column(Band<T> half) {
  return half.is_lower() ? half.matrix : half.matrix.reversed();
}

// All values, and as many vectors as z has columns, from that of value `first`. z may hold the
// half.
template <class T, class Then>
void solve_by_blocks(Then &then, Band<T> half, Vector<Real<T>> values, Matrix<T> z, Int first) {
  using R = Real<T>;
  const Int n = half.rows();
  const MatrixWorkspace<T> room(then, n, n + 1);
  const auto reals = then.template workspace<R>(2 * Offset(n));
  const Matrix<T> copy = room.matrix.block(0, 0, n, n);
  R *const diagonal = reals.data(), *const off_diagonal = diagonal + n;
  R *const factor = off_diagonal + n - 1;
  const Vector<T> taus = room.matrix.column(n).from(1);

  then(ScaledHermitianCopy<T>{lower_triangle(from_first_column(half)), copy, factor, values});
  if (const Tridiagonalise<T> reduction{copy, {diagonal, n, 1}, {off_diagonal, n - 1, 1}, taus};
      z.empty())
    then(TridiagonalForm<T>{reduction});
  else
    then(reduction);
  if (is_complex<T>)
    then(Laset<T>{whole(z), T(0), T(0)});
  then(TridiagonalEigen<R>{diagonal, off_diagonal, factor, values, real_parts_of(z), first});
  if (z.empty())
    return;
  then(Ormqr<T>{copy.block(1, 0, n - 1, n - 1), taus, true, false, z.block(1, 0, n - 1, z.cols)});
  if (!half.is_lower()) {
    then(Lacpy<T>{whole(z.upside_down()), copy.block(0, 0, n, z.cols)});
    then(Lacpy<T>{whole(copy.block(0, 0, n, z.cols)), z});
  }
}

} // namespace eigen_impl

template <class T> struct HermitianEigen {
  Syev<T> problem;

  constexpr void arrays(auto visit) { problem.arrays(visit); }

  template <class Then> constexpr void steps(Then &then) const {
    const auto [a, wants_vectors, values, workspace] = problem;
    if constexpr (!GivesWorkspace<Then>)
      then(problem);
    else if (eigen_impl::takes_blocks(then, a.rows()))
      eigen_impl::solve_by_blocks(then, a, values,
                                  a.matrix.block(0, 0, a.rows(), wants_vectors ? a.rows() : 0), 0);
    else // the caller's workspace may be the host's
      then(Syev<T>{a, wants_vectors, values, {}});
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
    const MatrixWorkspace<T> room(then, problem.a.rows(), problem.a.rows());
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

// A whole GPU does it by gemm, whose code a group is spared.
template <class T, class Then>
constexpr void transform_back(Then &then, const PencilVectors<T> &op) {
  if constexpr (!GivesWorkspace<Then>)
    then(op);
  else if (op.multiplies())
    then(Trmm<T>{T(1), lower_factor(op.factor), op.vectors});
  else
    then(Trsm<T>{T(1), lower_factor(op.factor).adjoint(), op.vectors});
}

// For a b that is not positive definite, the info is the order plus Potrf's.
template <class T> struct Sygv {
  Pencil pencil;
  Syev<T> standard;
  Band<T> b;

  constexpr void arrays(auto visit) {
    visit(standard.a.matrix.data, standard.values.data, b.matrix.data);
  }

  template <class Then> constexpr void steps(Then &then) const {
    then(Potrf<T>{b, b.rows()});
    then(StandardForm<T>{{pencil, standard.a, b}});
    then(HermitianEigen<T>{standard});
    if (standard.wants_vectors)
      transform_back(then, PencilVectors<T>{pencil, b, standard.a.matrix});
  }
};

static_assert(IsElementwise<HermitianCopy<float>>);

} // namespace mgpu

// The singular value decomposition. Groups, and tiny matrices, take the QR iteration. A whole GPU
// takes R from a QR factorisation, makes that bidiagonal, solves the bidiagonal problem, and
// transforms the vectors back by gemm.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/lapack/reduction/reduction.hpp"
#include "kernels/lapack/svd/bidiagonal_svd.hpp"
#include "kernels/lapack/svd/gesvd.hpp"

namespace mgpu {

// A copy that is scaled into the safe range, which *factor undoes. It may be the source. If that is
// not finite, `values` become NaN and the info is above 0.
template <class T> struct ScaledCopy {
  Matrix<T> source, copy;
  Real<T> *factor;
  Vector<Real<T>> values;

  constexpr Offset breadth() const { return Offset(copy.rows) * copy.cols / 4; }
};

template <class T> struct Svd {
  Gesvd<T> problem;

  constexpr void arrays(auto visit) { problem.arrays(visit); }

  template <class Then> constexpr void steps(Then &then) const {
    if constexpr (!GivesWorkspace<Then>) {
      then(problem);
    } else if (problem.order() > 8 && !problem.a.empty() &&
               then.block_order(problem.order()) != unbounded) {
      by_blocks(then, problem.as_tall());
    } else { // the caller's workspace may be the host's
      const auto beside = then.template workspace<Real<T>>(problem.values.size);
      then(Gesvd<T>{problem.a,
                    problem.values,
                    problem.u,
                    problem.vt,
                    {beside.data(), max(problem.values.size - 1, 0), 1}});
    }
  }

private:
  template <class Then> static void by_blocks(Then &then, const Gesvd<T> &op) {
    using R = Real<T>;
    const Int m = op.a.rows, n = op.a.cols;
    const bool is_tall = m > n;
    const MatrixWorkspace<T> copy(then, m, n), r(then, is_tall ? n : 0, n);
    const auto taus = then.template workspace<T>(3 * size_t(n));
    const auto reals = then.template workspace<R>(2 * size_t(n));
    const Matrix<T> square = is_tall ? r.matrix : copy.matrix;
    const Vector<T> qr_taus{taus.data() + 2 * Offset(n), n, 1};
    R *const factor = reals.data() + 2 * Offset(n) - 1;
    then(ScaledCopy<T>{op.a, copy.matrix, factor, op.values});
    if (is_tall) {
      then(Geqrf<T>{copy.matrix, qr_taus});
      then(Lacpy<T>{upper_triangle(copy.matrix.block(0, 0, n, n)), square});
    }
    then(Bidiagonalise<T>{square, reals.data(), taus.data()});

    const MatrixWorkspace<T> left(then, m, op.u.empty() ? 0 : op.u.cols),
        right(then, n, op.vt.empty() ? 0 : n);
    const Matrix<T> u = left.matrix, v = right.matrix, top = u.block(0, 0, n, min(u.cols, n));
    then(BidiagonalSvd<R>{reals.data(), factor, op.values, real_parts_of(top), real_parts_of(v)});
    if (!u.empty()) {
      then(Ormqr<T>{square, {taus.data(), n, 2}, true, false, top});
      if (is_tall) {
        then(Laset<T>{whole(as_matrix(u.diagonal().from(n))), T(1), T(1)});
        then(Ormqr<T>{copy.matrix, qr_taus, true, false, u});
      }
      then(Lacpy<T>{whole(u), op.u});
    }
    if (!v.empty()) {
      then(Ormqr<T>{square.transposed().block(1, 0, n - 1, n - 1),
                    {taus.data() + 1, n - 1, 2},
                    true,
                    false,
                    v.block(1, 0, n - 1, n)});
      then(Lacpy<T>{whole(v).transposed(), op.vt});
    }
  }
};

} // namespace mgpu

// The eigenproblem of a real symmetric tridiagonal matrix, for steqr, stedc and stev. The values
// replace the diagonal in ascending order. The info is as for Syev.
#pragma once

#include "kernels/lapack/eigen/hermitian.hpp"

namespace mgpu {

// By the QR iteration. z is empty, or is multiplied by the eigenvectors, or is replaced by them.
template <class T> struct Steqr {
  Vector<Real<T>> diagonal, off_diagonal;
  Matrix<T> z;
  bool multiplies;

  constexpr Offset breadth() const { return z.rows; }
};

// Scales the matrix into the safe range, which *factor undoes, or finds that it is not finite.
template <class T> struct ScaleTridiagonal {
  Vector<Real<T>> diagonal, off_diagonal;
  Real<T> *factor;

  constexpr Offset breadth() const { return diagonal.size / 8; }
};

// A whole GPU takes divide and conquer, or without vectors multisection.
template <class T> struct Stedc {
  Steqr<T> problem;

  template <class Then> constexpr void steps(Then &then) const {
    if constexpr (GivesWorkspace<Then>)
      if (eigen_impl::takes_blocks(then, problem.diagonal.size))
        return in_parallel(then);
    then(problem);
  }

private:
  template <class Then> void in_parallel(Then &then) const {
    const Vector<Real<T>> d = problem.diagonal, e = problem.off_diagonal;
    const Matrix<T> z = problem.z;
    const auto factor = then.template workspace<Real<T>>(1);
    const auto solve_into = [&](Matrix<T> vectors) {
      then(TridiagonalEigen<Real<T>>{d.data, e.data, factor.data(), d, real_parts_of(vectors)});
    };
    then(ScaleTridiagonal<T>{d, e, factor.data()});
    if (!problem.multiplies) {
      then(Laset<T>{whole(z), T(0), T(0)});
      return solve_into(z);
    }
    const MatrixWorkspace<T> vectors(then, z.rows, z.cols), copy(then, z.rows, z.cols);
    solve_into(vectors.matrix);
    then(Lacpy<T>{whole(z), copy.matrix});
    then(Gemm<T>{T(1), copy.matrix, vectors.matrix, T(0), z});
  }
};

} // namespace mgpu

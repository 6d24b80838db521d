#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// The eigenvalues of a finite real symmetric tridiagonal matrix, in ascending order and times
// *factor, and unless `vectors` is empty its eigenvectors. Only a whole GPU runs it.
template <class R> struct TridiagonalEigen {
  const R *diagonal, *off_diagonal, *factor;
  Vector<R> values;
  Matrix<R> vectors;
};

} // namespace mgpu

#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// The eigenvalues of a finite real symmetric tridiagonal matrix, in ascending order and times
// *factor, and as many eigenvectors as `vectors` has columns. Only a whole GPU runs it.
template <class R> struct TridiagonalEigen {
  const R *diagonal, *off_diagonal, *factor;
  Vector<R> values;
  Matrix<R> vectors;
  Int first_vector = 0;
  // The diagonal is zero. The upper half of the values then have their own accuracy, even with
  // vectors, and the lower half are only negative.
  bool is_golub_kahan = false;
  // So many matrices lie end to end in each array, with a factor each. Several get all their
  // vectors or none, by columns with no gaps.
  Int count = 1;
};

} // namespace mgpu

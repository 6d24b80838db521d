#pragma once

#include "kernels/lapack/reduction/reduction.hpp"

namespace mgpu {

// The tridiagonal form where only eigenvalues are wanted. It destroys all of the matrix, and keeps
// no reflectors.
template <class T> struct TridiagonalForm {
  Tridiagonalise<T> reduction;
};

} // namespace mgpu

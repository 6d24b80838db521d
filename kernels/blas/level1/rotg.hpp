// The construction of Givens rotations: rotg and rotmg.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// The rotation that turns (a, b) into (r, 0). r replaces a. For real types, b is replaced by BLAS's
// z, from which c and s can be recovered.
template <class T> struct Rotg {
  T *a, *b;
  Real<T> *c;
  T *s;

  constexpr Offset breadth() const { return 1; }
};

// The modified (fast) Givens rotation that zeroes the second element of (sqrt(d1) x, sqrt(d2) y).
template <class R> struct Rotmg {
  R *d1, *d2, *x;
  R y;
  R *parameters; // a ModifiedRotation

  constexpr Offset breadth() const { return 1; }
};

} // namespace mgpu

// The construction of plane rotations, from single numbers.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// The rotation that turns (a, b) into (r, 0). r replaces a. A real b gets the one number from which
// c and s can be recovered.
template <class T> struct Rotg {
  T *a, *b;
  Real<T> *c;
  T *s;

  constexpr Offset breadth() const { return 1; }
};

// The rotation without square roots that clears the second of (sqrt(d1) x, sqrt(d2) y).
template <class R> struct Rotmg {
  R *d1, *d2, *x;
  R y;
  R *parameters; // a ModifiedRotation

  constexpr Offset breadth() const { return 1; }
};

} // namespace mgpu

#pragma once

#include "kernels/operation.hpp"

namespace mgpu {

// b = a as it is stored, or b += a.
template <class T> struct Lacpy {
  Matrix<const T> a;
  Matrix<T> b;
  bool adds = false;

  constexpr void at(Offset i, Offset j) const {
    b(i, j) = adds ? b(i, j) + a(i, j) : by_parts(a(i, j));
  }
};

} // namespace mgpu

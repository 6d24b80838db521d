#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// Repeated entries add up, and a missing one is 0.
template <class T> struct TakeDiagonal {
  Pattern a;
  const T *values;
  Vector<T> result;

  constexpr Offset breadth() const { return result.size; }
};

} // namespace mgpu

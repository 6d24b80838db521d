#pragma once

#include "kernels/operation.hpp"

namespace mgpu {

enum class Direction : uint8_t { forward, backward };

// Swaps row k of a with row pivots[k] - 1, for `count` rows from `first`.
template <class T> struct Laswp {
  Direction direction;
  const Int *pivots;
  Int first, count;
  Matrix<T> a;

  constexpr Int row_at_step(Int step) const {
    return first + (direction == Direction::forward ? step : count - 1 - step);
  }
};

} // namespace mgpu

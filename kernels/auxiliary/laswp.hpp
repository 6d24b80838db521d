#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

enum class Direction : uint8_t { forward, backward };

// Swaps each of `count` rows of a, from `first`, with the row that its pivot names. Pivots count
// from 1, and that of the first row is pivots[first].
template <class T> struct Laswp {
  Direction direction;
  const Int *pivots;
  Int first, count;
  Matrix<T> a;
  Int pivot_stride = 1;
  bool is_closed = false; // the pivots name only those rows

  static constexpr Laswp of_all_rows(Direction direction, const Int *pivots, Matrix<T> a) {
    return {direction, pivots, 0, a.rows, a, 1, true};
  }

  constexpr Int row_at_step(Int step) const {
    return first + (direction == Direction::forward ? step : count - 1 - step);
  }
  constexpr Int partner_of(Int row) const {
    return pivots[first + Offset(row - first) * pivot_stride] - 1;
  }
  constexpr void arrays(auto visit) { visit(pivots, a.data); }
  constexpr Int loose_threads() const { return a.cols; }
};

static_assert(IsLoose<Laswp<float>>);

} // namespace mgpu

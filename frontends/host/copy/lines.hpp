// Which elements of an array a call touches, as runs in memory. Copies keep to these, since what
// lies between them may be another thread's, or not mapped at all.
#pragma once

#include "frontends/call/shapes.hpp"

namespace mgpu {

// The columns of a column-major matrix, the rows of a row-major one, or a vector's elements.
struct Lines {
  static constexpr Offset far = Offset(1) << 61;

  Offset count = 0, length = 0, spacing = 0;
  // Of line 0. A triangle's edge moves on by one element in each line, and a band's back by one.
  Offset begin = -far, end = far, slope = 0;

  constexpr bool empty() const { return count <= 0 || length <= 0; }
  constexpr Offset begin_of(Offset line) const { return max<Offset>(begin + slope * line, 0); }
  constexpr Offset end_of(Offset line) const { return min(end + slope * line, length); }
};

constexpr Lines lines_of(List shape) { return {1, shape.length()}; }
constexpr Lines lines_of(Packed shape) { return {1, shape.length()}; }

constexpr Lines lines_of(Strided shape) {
  const Offset step = max(Offset(shape.increment), -Offset(shape.increment));
  return step > 1 ? Lines{shape.size, 1, step} : Lines{1, shape.length()};
}
constexpr Lines lines_of(Ascending shape) {
  return shape.increment > 0 ? lines_of(Strided{shape.increment, shape.size}) : Lines{};
}

constexpr Lines lines_of(General shape) {
  return {shape.is_by_columns() ? shape.cols : shape.rows, shape.line_length(), shape.ld};
}

constexpr Part part_of(Triangle half) {
  return half == Triangle::upper ? Part::upper : Part::lower;
}

constexpr Lines lines_of(Trapezoid shape, Diagonal diagonal = Diagonal::non_unit) {
  Lines lines = lines_of(General{shape.layout, shape.ld, shape.rows, shape.cols});
  const Offset gap = diagonal == Diagonal::unit ? 1 : 0;
  lines.slope = 1;
  if (shape.part == Part::all)
    return lines;
  if ((shape.part == Part::lower) == (shape.layout == Layout::col_major))
    lines.begin = gap;
  else
    lines.end = 1 - gap;
  return lines;
}
constexpr Lines lines_of(Triangular shape) {
  return lines_of(Trapezoid{shape.layout, shape.ld, part_of(shape.half), shape.order, shape.order},
                  shape.diagonal);
}

template <bool IsLapack> constexpr Lines lines_of(BandStorage<IsLapack> shape) {
  const Offset diagonals = shape.below + shape.above + 1;
  if (shape.layout == Layout::col_major)
    return {shape.cols, diagonals, shape.ld, shape.above, shape.above + shape.rows, -1};
  if (IsLapack)
    return {diagonals, shape.cols, shape.ld, shape.above, shape.above + shape.rows, -1};
  return {shape.rows, diagonals, shape.ld, shape.below, shape.below + shape.cols, -1};
}

// The rows that laswp reaches: its pivots may name any.
constexpr Int swapped_rows(const Int *pivots, Int first, Int last, Int increment) {
  Int rows = last;
  for (Offset step = 0; step <= Offset(last) - first; ++step)
    rows = max(rows, pivots[first - 1 + step * max(increment, -increment)]);
  return rows;
}

} // namespace mgpu

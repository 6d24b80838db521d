// Recursive blocking without recursion. Halving a triangle again and again leaves small triangles
// on its diagonal, and one rectangle at each boundary between them. The rectangles go to gemm.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

struct Span {
  Int first, count;
};

// The blocks of that recursion. They are counted from the top, or from the bottom for the
// substitution in an upper triangle.
struct Halves {
  Int order, block; // `block` is a power of two
  bool from_top = true;

  constexpr Span span(Int start, Int count) const {
    count = min(count, order - start);
    return {from_top ? start : order - start - count, count};
  }
  constexpr Span diagonal(Int start) const { return span(start, block); }
  // The two halves that meet at a boundary. Their length is the boundary's lowest set bit.
  constexpr Span before(Int boundary) const {
    return span(boundary - (boundary & -boundary), boundary & -boundary);
  }
  constexpr Span after(Int boundary) const { return span(boundary, boundary & -boundary); }
};

template <class Matrix> constexpr Matrix rows_of(Matrix a, Span rows) {
  return a.block(rows.first, 0, rows.count, a.cols);
}
template <class Matrix> constexpr Matrix block_of(Matrix a, Span rows, Span cols) {
  return a.block(rows.first, cols.first, rows.count, cols.count);
}

} // namespace mgpu

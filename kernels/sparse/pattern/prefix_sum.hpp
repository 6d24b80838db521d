#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// Turns the lengths of rows, which are in starts[1] to starts[rows], into row pointers. The info is
// rows + 1 if their sum does not fit the indices.
struct PrefixSum {
  NewIndices starts;
  Int rows;
  NewIndices total = {}; // if it has an array
  // Then starts[i + 1] gets the start of row i. Counting the row's entries there completes it.
  bool leaves_cursors = false;

  constexpr Int overflow() const { return at_most_int(Offset(rows) + 1); }
};

} // namespace mgpu

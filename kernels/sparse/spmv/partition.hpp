// The plan of a CSR product: its merge-path partition. The path has one step for the start of each
// row, followed by one for each of the row's entries.
#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// counts[i] is the number of rows that begin in the first i * spacing steps.
struct Partition {
  static constexpr int spacing = 512;
  static constexpr Offset length(Int rows, Offset entries) {
    return (rows + entries) / spacing + 2;
  }

  Int rows;
  Offset entries;
  Indices starts;
  Int *counts;

  constexpr Offset breadth() const { return length(rows, entries); }
};

} // namespace mgpu

// The plan of a CSR product. Each row is a step, and then each of its entries.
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

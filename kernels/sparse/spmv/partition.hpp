// The plan of a CSR product: the row that holds the first entry of each chunk.
#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

struct Partition {
  static constexpr int chunk_length = 512;
  static constexpr Offset length(Int rows, Offset entries) {
    return (rows + entries) / chunk_length + 2;
  }

  Int rows;
  Offset entries;
  Indices starts;
  Int *owners;

  constexpr Offset breadth() const { return length(rows, entries); }
};

} // namespace mgpu

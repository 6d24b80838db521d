// Makes, checks or compresses a matrix with at most two nonzeros in each group of four elements
// along its depth. The info is the first line that has more, counted from 1.
#pragma once

#include "kernels/matmul/matmul.hpp"
#include "kernels/matmul/sparse24/tile.hpp"

namespace mgpu {

struct Sparse24 {
  enum class Job : uint8_t { prune, check, compress };

  Job job;
  Factor a; // which prune writes
  Int lines, depth;
  char *compressed;

  // An item is two groups of a line, which share a byte of indices. Tiles are filled to their ends.
  constexpr Offset padded_lines() const {
    return divide_up<Offset>(lines, CompressedTile::lines) * CompressedTile::lines;
  }
  constexpr Offset items_in_line() const {
    const Offset tile_depth = CompressedTile{a.bytes()}.depth();
    return divide_up<Offset>(depth, tile_depth) * tile_depth / 8;
  }
  constexpr Offset items() const { return padded_lines() * items_in_line(); }
};

} // namespace mgpu

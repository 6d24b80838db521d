// The compressed form of a 2:4 sparse matrix, which is the same on all GPUs and on the CPU. It is
// rows of tiles, padded with zeros. A tile stands for 64 lines with 128 bytes of depth.
//
// The kept values come first: the first 16 bytes of each line, then the second 16, and so on, which
// is wgmma's layout without a swizzle. Each line's indices follow. A group of four elements has 4
// bits there, with the positions of its two values in ascending order.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

struct CompressedTile {
  static constexpr int lines = 64, dense_bytes = 128, value_bytes = lines * dense_bytes / 2;
  static constexpr int most_bytes = value_bytes + lines * 16;
  int element_bytes;

  constexpr int depth() const { return element_bytes == 1 ? 128 : 64; }
  constexpr int bytes() const { return index_at(lines, 0); }
  constexpr Offset row_bytes(Int dense_depth) const {
    return divide_up<Offset>(dense_depth, depth()) * bytes();
  }

  static constexpr int value_at(int line, int byte) {
    return byte / 16 * (lines * 16) + line * 16 + byte % 16;
  }
  constexpr int index_at(int line, int byte) const {
    return value_bytes + line * (depth() / 8) + byte;
  }
  // Of the tile that has this element of the dense matrix.
  constexpr Offset start(Offset ld, Offset line, Offset p) const {
    return line / lines * ld + p * element_bytes / dense_bytes * bytes();
  }
};

} // namespace mgpu

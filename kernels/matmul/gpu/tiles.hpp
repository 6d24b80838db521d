// One launch of a product by waves or blocks, on any matrix cores. The cores take its formats, and
// C has the scheduled parts.
#pragma once

#include "kernels/matmul/schedule.hpp"

namespace mgpu {

struct TiledProduct {
  // The last two need factors that are in chunks. The staged kernels take up to two tiles on each
  // side, and no TF32.
  enum class Tile : uint8_t { staged_16, staged_32, wave_32, unaligned_64, block_64, block_128 };

  static constexpr int side_of(Tile tile) {
    constexpr int sides[] = {16, 32, 32, 64, 64, 128};
    return sides[int(tile)];
  }

  Matmul op;
  matmul_impl::Schedule schedule;
  Tile tile;
};

} // namespace mgpu

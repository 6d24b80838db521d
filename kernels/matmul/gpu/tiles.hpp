// One launch of a product by waves or blocks, on any matrix cores. The cores take its formats, and
// C has the scheduled parts.
#pragma once

#include "kernels/matmul/schedule.hpp"

namespace mgpu {

struct TiledProduct {
  // Waves take any layout and alignment. Blocks need factors that are in chunks.
  enum class Tile : uint8_t { wave_16, wave_32, block_64, block_128 };

  static constexpr int side_of(Tile tile) { return 16 << int(tile); }

  Matmul op;
  matmul_impl::Schedule schedule;
  Tile tile;
};

} // namespace mgpu

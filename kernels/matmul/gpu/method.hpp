// A kernel for a product whose formats the cores take, and what it asks of the factors.
#pragma once

#include "kernels/matmul/gpu/tiles.hpp"
#include "kernels/matmul/gpu/warpgroups.hpp"

namespace mgpu::matmul_impl {

struct Method {
  enum class By : uint8_t { plain_blocks, tiles, warpgroups };

  By by;
  TiledProduct::Tile tile = TiledProduct::Tile::block_64;
  WarpgroupTile warpgroup_tile = {};
  int cluster = 1;
  bool is_transposed = false; // the kernel computes the transposed product
  Offset parts = 1;

  constexpr Schedule schedule(const Matmul &oriented) const {
    if (by == By::warpgroups)
      return {oriented, warpgroup_tile.rows * cluster, warpgroup_tile.cols, parts};
    return {oriented, TiledProduct::side_of(tile), TiledProduct::side_of(tile), parts};
  }

  constexpr bool needs_transposed(const Factor &x) const {
    return by == By::warpgroups && x.packing == Packing::by_span && x.bytes() != 2;
  }
  constexpr bool takes(const Factor &x, Int lines, Int depth) const {
    if (by == By::warpgroups)
      return x.is_aligned() && !needs_transposed(x);
    return tile <= TiledProduct::Tile::unaligned_64 || x.is_in_chunks(lines, depth);
  }
};

} // namespace mgpu::matmul_impl

// One launch of a product by Hopper's warpgroups. Its factors are aligned, and K-major unless they
// have 16 bits. Only `a` may be compressed.
#pragma once

#include "kernels/matmul/schedule.hpp"

namespace mgpu {

struct WarpgroupTile {
  int rows, cols; // a warpgroup has 64 rows
  bool is_sparse = false;

  constexpr bool operator==(const WarpgroupTile &) const = default;
  constexpr int blocks_per_processor() const { return 128 / rows; }
};

// With 16 columns, b must be K-major.
constexpr WarpgroupTile warpgroup_tiles[] = {{128, 256},       {128, 192},    {128, 128},
                                             {128, 64},        {64, 64},      {64, 16},
                                             {128, 256, true}, {64, 64, true}};

struct WarpgroupProduct {
  Matmul op;
  matmul_impl::Schedule schedule; // of whole clusters' tiles
  WarpgroupTile tile;
  int cluster; // 1, or 2 blocks above each other, which share their copies of b
};

} // namespace mgpu

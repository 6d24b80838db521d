// The work of one launch: the tiles of each problem, and with split-K of each part of its depth.
#pragma once

#include "kernels/matmul/matmul.hpp"

namespace mgpu::matmul_impl {

// Kernels walk the depth in slabs.
constexpr int slab_bytes = 128;
constexpr int slab_depth(Format format) { return slab_bytes >> bytes_of(format) / 2; }
constexpr Offset slabs_in(Int depth, Format format) {
  return (Offset(depth) * bytes_of(format) + slab_bytes - 1) / slab_bytes;
}

struct Item {
  Unsigned row, col;
  Int first, depth;
  unsigned problem;
  unsigned output; // with split-K, each part has a C of its own
};

class Schedule {
public:
  Schedule() = default;
  // Parts are whole slabs, so there may be fewer than wanted.
  constexpr Schedule(const Matmul &op, int tile_rows, int tile_cols, Offset wanted_parts = 1)
      : rows_(tile_rows), cols_(tile_cols), down_(divide_up<Offset>(op.c.rows, tile_rows)),
        across_(divide_up<Offset>(op.c.cols, tile_cols)), depth_(op.depth), count_(op.count) {
    const Format format = op.a.format;
    part_depth_ =
        at_most_int(divide_up(slabs_in(depth_, format), wanted_parts) * slab_depth(format));
    parts_ = divide_up(depth_, part_depth_);
  }

  constexpr unsigned parts() const { return parts_; }
  constexpr Int part_depth() const { return part_depth_; }
  constexpr Offset items() const { return Offset(down_) * across_ * parts_ * count_; }

  // Tiles go through bands of 2048 rows, so that those which run together share their factors.
  constexpr Item operator[](unsigned index) const {
    const unsigned tiles = down_ * across_, output = tiles == 1 ? index : index / tiles;
    Item item = {0, 0, 0, depth_, output, output};
    if (tiles > 1) {
      const unsigned tile = index - output * tiles, band = min(2048 / rows_, down_);
      const unsigned top = tile / (band * across_) * band, height = min(band, down_ - top);
      const unsigned within = tile - top * across_;
      item.row = Unsigned(top + within % height) * rows_;
      item.col = Unsigned(within / height) * cols_;
    }
    if (parts_ > 1) {
      item.problem = output / parts_;
      item.first = Int(output % parts_) * part_depth_;
      item.depth = min(part_depth_, depth_ - item.first);
    }
    return item;
  }

private:
  unsigned rows_, cols_, down_, across_, parts_;
  Int depth_, part_depth_, count_;
};

} // namespace mgpu::matmul_impl

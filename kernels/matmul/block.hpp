// A block's product of tiles of C, in formats that the atom takes. The next slabs wait in registers
// while the waves multiply those in shared memory.
#pragma once

#include "backends/device/target.hpp"
#include "kernels/matmul/schedule.hpp"
#include "kernels/matmul/slab.hpp"
#include "kernels/matmul/wave_tile.hpp"

namespace mgpu::matmul_impl {

template <class Atom, int Rows, int Cols, int Threads, template <int, int> class Dense = DenseSlab>
class BlockProduct {
  static constexpr int waves = Threads / Atom::lanes, waves_down = waves == 2 ? 1 : 2;
  static constexpr int wave_rows = Rows / waves_down, wave_cols = Cols / (waves / waves_down);
  template <PieceShape Shape, int Span>
  using SlabFor =
      __type_pack_element<Shape.is_compressed, Dense<Span, Threads>, CompressedSlab<Span, Threads>>;
  using SlabA = SlabFor<Atom::a_shape, Rows>;
  using SlabB = SlabFor<Atom::b_shape, Cols>;
  using Tile = WaveTile<Atom, wave_rows, wave_cols>;

public:
  static constexpr int shared_bytes = SlabA::bytes + SlabB::bytes;

  // Starts to load the first item.
  MGPU_EARLY_INLINE __device__ BlockProduct(unsigned thread, char *memory, const Matmul &op,
                                            const Item &item)
      : op_(op), lane_(int(thread % Atom::lanes)),
        row_(int(thread / Atom::lanes % waves_down) * wave_rows),
        col_(int(thread / Atom::lanes % waves / waves_down) * wave_cols),
        a_(op.a.of(item.problem), item.row, op.c.rows, item.first, thread, memory),
        b_(op.b.of(item.problem), item.col, op.c.cols, item.first, thread, memory + SlabA::bytes) {
    a_.fetch(item.depth), b_.fetch(item.depth);
  }

  template <class Group>
  MGPU_EARLY_INLINE __device__ void multiply(const Group &block, const Item &item) {
    Tile tile;
    accumulate(block, tile, item.depth, [] { return Int(0); });
    tile.finish(op_.c, item.output, lane_, item.row + row_, item.col + col_);
  }

  // In a user's kernel. Meanwhile it starts to load the next item, whose depth is 0 if there is
  // none.
  template <class Group, class Custom>
  MGPU_EARLY_INLINE __device__ void multiply(const Group &block, const Item &item, const Item &next,
                                             Custom custom) {
    Tile tile;
    accumulate(block, tile, item.depth, [&]() MGPU_EARLY_INLINE {
      a_.move_to(next.row, op_.c.rows, 0), b_.move_to(next.col, op_.c.cols, 0);
      return next.depth;
    });
    tile.finish(op_.c, 0, lane_, item.row + row_, item.col + col_, custom);
  }

private:
  // move_on() gives the depth to fetch after the last slab.
  template <class Group, class MoveOn>
  MGPU_EARLY_INLINE __device__ void accumulate(const Group &block, Tile &tile, Int depth,
                                               MoveOn move_on) {
#pragma nounroll
    while (depth > 0) {
      a_.store(), b_.store();
      block.wait();
      depth -= slab_depth(op_.a.format);
      const Int ahead = depth > 0 ? depth : move_on();
      a_.fetch(ahead), b_.fetch(ahead);
      with_formats<Atom>(op_.a.format, op_.b.format, [&]<Format A, Format B>() MGPU_EARLY_INLINE {
#pragma unroll Atom::depth < 16 ? 1 : 2
        for (int word = 0; word < slab_bytes / 4; word += Atom::depth)
          tile.template accumulate<A, B>(
              typename Tile::Fragments(lane_, a_.source(row_, word), b_.source(col_, word)));
      });
      block.wait();
    }
  }

  const Matmul &op_;
  int lane_, row_, col_;
  SlabA a_;
  SlabB b_;
};

// One item, by a block of a whole-GPU kernel.
template <class Product, class Group>
MGPU_EARLY_INLINE __device__ void multiply_item(const Group &block, const Matmul &op,
                                                const Item &item) {
  char *const memory = static_cast<char *>(target::block_memory<Product::shared_bytes>());
  Product(block.rank(), memory, op, item).multiply(block, item);
}

} // namespace mgpu::matmul_impl

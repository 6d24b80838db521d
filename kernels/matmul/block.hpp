// A block's product of one tile of C. The next slabs wait in registers while the waves multiply
// those in shared memory.
#pragma once

#include "kernels/matmul/schedule.hpp"
#include "kernels/matmul/slab.hpp"
#include "kernels/matmul/wave_tile.hpp"

namespace mgpu::matmul_impl {

template <class Atom, int Rows, int Cols, int Threads> class BlockProduct {
  static constexpr int waves = Threads / Atom::lanes, waves_down = waves == 2 ? 1 : 2;
  static constexpr int wave_rows = Rows / waves_down, wave_cols = Cols / (waves / waves_down);
  template <PieceShape Shape, int Span>
  using SlabFor = __type_pack_element<Shape.is_compressed, DenseSlab<Span, Threads>,
                                      CompressedSlab<Span, Threads>>;
  using SlabA = SlabFor<Atom::a_shape, Rows>;
  using SlabB = SlabFor<Atom::b_shape, Cols>;
  using Tile = WaveTile<Atom, wave_rows, wave_cols>;

public:
  static constexpr int shared_bytes = SlabA::bytes + SlabB::bytes;

  // With AnyFormats, it is WaveTile::accumulate_any that multiplies.
  template <bool AnyFormats, class Group, class... Custom>
  MGPU_EARLY_INLINE __device__ static void
  multiply(const Group &block, char *memory, const Matmul &op, const Item &item, Custom... custom) {
    const unsigned thread = block.rank(), wave = thread / Atom::lanes % waves;
    const int lane = int(thread % Atom::lanes), row = int(wave % waves_down) * wave_rows,
              col = int(wave / waves_down) * wave_cols;
    const Factor x = op.a.of(item.problem), y = op.b.of(item.problem);
    SlabA a(x, item.row, op.c.rows, item.first, thread, memory);
    SlabB b(y, item.col, op.c.cols, item.first, thread, memory + SlabA::bytes);
    const auto for_each_step = [&](auto accumulate) MGPU_EARLY_INLINE {
#pragma unroll Atom::depth < 16 ? 1 : 2
      for (int word = 0; word < slab_bytes / 4; word += Atom::depth)
        accumulate(typename Tile::Fragments(lane, a.source(row, word), b.source(col, word)));
    };
    Tile tile;
    Int left = item.depth;
    a.fetch(left), b.fetch(left);
#pragma nounroll
    while (left > 0) {
      a.store(), b.store();
      block.wait();
      left -= slab_depth(x.format);
      a.fetch(left), b.fetch(left);
      if constexpr (AnyFormats)
        for_each_step([&](const auto &words)
                          MGPU_EARLY_INLINE { tile.accumulate_any(x.format, y.format, words); });
      else
        with_formats<Atom>(x.format, y.format, [&]<Format A, Format B>() MGPU_EARLY_INLINE {
          for_each_step([&](const auto &words)
                            MGPU_EARLY_INLINE { tile.template accumulate<A, B>(words); });
        });
      block.wait();
    }
    tile.finish(op.c, item.output, lane, item.row + row, item.col + col, custom...);
  }
};

} // namespace mgpu::matmul_impl

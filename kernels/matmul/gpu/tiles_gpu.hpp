// The kernels that use a GPU's atoms. They are compiled for each generation of matrix cores.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/matmul/block.hpp"
#include "kernels/matmul/direct.hpp"
#include "kernels/matmul/gpu/tiles.hpp"

namespace mgpu {
namespace matmul_impl {

// Where a factor's memory ends.
constexpr const char *end_of(const Factor &x, Int lines, Int depth, Int count) {
  return x.of(count - 1).data + (lines - 1) * x.line_stride() + (depth - 1) * x.depth_stride() +
         x.bytes();
}

template <int Side> struct WaveKernel {
  static constexpr int threads = 128;
  Matmul op;
  Schedule schedule;
  const char *a_end, *b_end;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, false, Side == 16 ? 8 : 4}; }

  template <Gpu> __device__ void run() const { run_on<own_cores>(); }
  template <MatrixCores Cores> __device__ void run_on() const {
    if constexpr (Cores != MatrixCores::none) {
      using Atom = DenseAtom<Cores>;
      using Tile = WaveTile<Atom, Side, Side>;
      const unsigned thread = Block<threads>().rank();
      const unsigned index = target::block_index() * (threads / Atom::lanes) + thread / Atom::lanes;
      if (index >= schedule.items())
        return;
      const int lane = int(thread % Atom::lanes);
      const Item item = schedule[index];
      const Factor a = op.a.of(item.problem), b = op.b.of(item.problem);
      const auto source = [&](const Factor &x, Unsigned line, Int lines, const char *end) {
        const Offset last = min<Unsigned>(line + Side, lines) - 1;
        const char *const own_end =
            x.data + last * x.ld + Offset(item.first + item.depth) * x.bytes();
        return DirectSource<true>(x, line, lines, item.first, item.depth, own_end + 16 <= end);
      };
      Tile tile;
      walk_depth<Tile, Atom::depth>(
          lane, source(a, item.row, op.c.rows, a_end), source(b, item.col, op.c.cols, b_end),
          item.depth, a.bytes(),
          [&](const auto &words) MGPU_EARLY_INLINE { tile.accumulate(a.format, b.format, words); });
      tile.finish(op.c, item.output, lane, item.row, item.col);
    }
  }
};

template <int Side, bool IsSparse> struct BlockKernel {
  static constexpr int threads = 2 * Side;
  Matmul op;
  Schedule schedule;

  static constexpr BlockShape shape(Gpu) {
    return {threads, 2 * Side * slab_bytes, false, Side == 64 ? 4 : 1};
  }

  template <Gpu> __device__ void run() const { run_on<own_cores>(); }
  template <MatrixCores Cores> __device__ void run_on() const {
    if constexpr (IsSparse ? multiplies_sparse(Cores, Format::half, Format::half)
                           : Cores != MatrixCores::none) {
      using Atom = __type_pack_element<IsSparse, DenseAtom<Cores>, SparseAtom<Cores>>;
      using Product = BlockProduct<Atom, Side, Side, threads>;
      Product::template multiply<false>(
          Block<threads>(), static_cast<char *>(target::block_memory<Product::shared_bytes>()), op,
          schedule[target::block_index()]);
    }
  }
};

template <int Side> void launch_waves(Queue &queue, const TiledProduct &product) {
  const Matmul &op = product.op;
  queue.launch(WaveKernel<Side>{op, product.schedule, end_of(op.a, op.c.rows, op.depth, op.count),
                                end_of(op.b, op.c.cols, op.depth, op.count)},
               divide_up<Offset>(product.schedule.items(),
                                 WaveKernel<Side>::threads / traits_of(queue.gpu).wave_size));
}

} // namespace matmul_impl

// A compressed factor must be on the side of the cores' SparseAtom.
inline void plan(Queue &queue, const TiledProduct &product, Int * /*info*/) {
  using namespace matmul_impl;
  const auto &[op, schedule, tile] = product;
  if (op.a.is_compressed() || op.b.is_compressed())
    queue.launch(BlockKernel<128, true>{op, schedule}, schedule.items());
  else if (tile == TiledProduct::Tile::block_128)
    queue.launch(BlockKernel<128, false>{op, schedule}, schedule.items());
  else if (tile == TiledProduct::Tile::block_64)
    queue.launch(BlockKernel<64, false>{op, schedule}, schedule.items());
  else if (tile == TiledProduct::Tile::wave_32)
    launch_waves<32>(queue, product);
  else
    launch_waves<16>(queue, product);
}

MGPU_KERNEL(wave_16, matmul_impl::WaveKernel<16>)
MGPU_KERNEL(wave_32, matmul_impl::WaveKernel<32>)
MGPU_KERNEL(block_64, matmul_impl::BlockKernel<64, false>)
MGPU_KERNEL(block_128, matmul_impl::BlockKernel<128, false>)
MGPU_KERNEL(sparse, matmul_impl::BlockKernel<128, true>)

} // namespace mgpu

// The kernels that use a GPU's atoms. They are compiled for each generation of matrix cores.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/matmul/block.hpp"
#include "kernels/matmul/direct.hpp"
#include "kernels/matmul/gpu/staged_gpu.hpp"
#include "kernels/matmul/gpu/tiles.hpp"

namespace mgpu {
namespace matmul_impl {

struct WaveKernel {
  static constexpr int threads = 128, side = 32;
  Matmul op;
  Schedule schedule;
  const char *a_end, *b_end;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, false, 4}; }

  template <Gpu> __device__ void run() const { run_on<own_cores>(); }
  template <MatrixCores Cores> __device__ void run_on() const {
    if constexpr (Cores != MatrixCores::none) {
      using Atom = DenseAtom<Cores>;
      using Tile = WaveTile<Atom, side, side>;
      const unsigned thread = Block<threads>().rank();
      const unsigned index = target::block_index() * (threads / Atom::lanes) + thread / Atom::lanes;
      if (index >= schedule.items())
        return;
      const int lane = int(thread % Atom::lanes);
      const Item item = schedule[index];
      const Factor a = op.a.of(item.problem), b = op.b.of(item.problem);
      const auto source = [&](const Factor &x, Unsigned line, Int lines, const char *end) {
        const Offset last = min<Unsigned>(line + side, lines) - 1;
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

template <int Side, bool IsSparse, bool IsAligned = true> struct BlockKernel {
  static constexpr int threads = 2 * Side;
  Matmul op;
  Schedule schedule;

  static constexpr BlockShape shape(Gpu) {
    return {threads, 2 * Side * slab_bytes, false, Side == 128 ? 1 : IsAligned ? 4 : 3};
  }

  template <Gpu> __device__ void run() const { run_on<own_cores>(); }
  template <MatrixCores Cores> __device__ void run_on() const {
    if constexpr (IsSparse ? multiplies_sparse(Cores, Format::half, Format::half)
                           : Cores != MatrixCores::none) {
      using Atom = __type_pack_element<IsSparse, DenseAtom<Cores, true>, SparseAtom<Cores>>;
      using Product =
          __type_pack_element<IsAligned, BlockProduct<Atom, Side, Side, threads, UnalignedSlab>,
                              BlockProduct<Atom, Side, Side, threads>>;
      multiply_item<Product>(Block<threads>(), op, schedule[target::block_index()]);
    }
  }
};

inline void launch_waves(Queue &queue, const Matmul &op, const Schedule &schedule) {
  const auto end_of = [&](const Factor &x, Int lines) {
    return x.data + Staging::stretch(x, op.count, lines, op.depth);
  };
  queue.launch(
      WaveKernel{op, schedule, end_of(op.a, op.c.rows), end_of(op.b, op.c.cols)},
      divide_up<Offset>(schedule.items(), WaveKernel::threads / traits_of(queue.gpu).wave_size));
}

template <int Side> void launch_staged(Queue &queue, const Matmul &op) {
  const Staging staging(op, Side, divide_up<Offset>(op.count, Offset(8) * queue.processors));
  const Offset blocks = divide_up<Offset>(op.count, staging.problems);
  if (op.a.bytes() == 1)
    queue.launch(StagedKernel<Side, 1>{op, staging}, blocks);
  else
    queue.launch(StagedKernel<Side, 2>{op, staging}, blocks);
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
  else if (tile == TiledProduct::Tile::unaligned_64)
    queue.launch(BlockKernel<64, false, false>{op, schedule}, schedule.items());
  else if (tile == TiledProduct::Tile::wave_32)
    launch_waves(queue, op, schedule);
  else if (tile == TiledProduct::Tile::staged_32)
    launch_staged<32>(queue, op);
  else
    launch_staged<16>(queue, op);
}

MGPU_KERNEL(staged_16_of_8_bits, matmul_impl::StagedKernel<16, 1>)
MGPU_KERNEL(staged_16_of_16_bits, matmul_impl::StagedKernel<16, 2>)
MGPU_KERNEL(staged_32_of_8_bits, matmul_impl::StagedKernel<32, 1>)
MGPU_KERNEL(staged_32_of_16_bits, matmul_impl::StagedKernel<32, 2>)
MGPU_KERNEL(wave_32, matmul_impl::WaveKernel)
MGPU_KERNEL(unaligned_64, matmul_impl::BlockKernel<64, false, false>)
MGPU_KERNEL(block_64, matmul_impl::BlockKernel<64, false>)
MGPU_KERNEL(block_128, matmul_impl::BlockKernel<128, false>)
MGPU_KERNEL(sparse, matmul_impl::BlockKernel<128, true>)

} // namespace mgpu

// symm as gemm with small tiles, whose main loop reads each side of the diagonal as it is stored.
#pragma once

#include "kernels/blas/gemm/split_k.hpp"
#include "kernels/blas/gemm/tiles/gemm_block.hpp"
#include "kernels/blas/level3/symm_tiles.hpp"
#include "kernels/groups/grid.hpp"

namespace mgpu {
namespace level3_impl {

using gemm_impl::Adjacent;

template <class T> constexpr GemmTiles symm_tiles(Gpu gpu) {
  return gemm_impl::tiles_of<T>(gpu, gemm_impl::TileSize::small);
}

// The product's own `a` is the side that lies by columns.
template <class T, Adjacent AlongB> struct SymmTilesKernel : gemm_impl::ScheduledProduct<T> {
  Matrix<const T> diagonal, by_rows;
  bool is_lower_by_columns;

  static constexpr int shared_bytes(GemmTiles tiles, gemm_impl::Spread spread) {
    return max(gemm_impl::slab_bytes<T>(tiles, Adjacent::span, AlongB, spread),
               gemm_impl::slab_bytes<T>(tiles, Adjacent::depth, AlongB, spread));
  }
  static constexpr BlockShape shape(Gpu gpu) {
    const GemmTiles tiles = symm_tiles<T>(gpu);
    return {tiles.waves_down * tiles.waves_across * traits_of(gpu).wave_size,
            shared_bytes(tiles, gemm_impl::Spread::padded), false, 3};
  }

  template <Gpu On> __device__ void run() const {
    using namespace gemm_impl;
    constexpr GemmTiles tiles = symm_tiles<T>(On);
    constexpr Int block = SymmTiles<T>::block;
    static_assert(block % tiles.rows == 0 && block % tiles.depth == 0);
    using Atom = BlockAtom<T, traits_of(On).wave_size, tiles>;
    const Gemm<T> &op = this->product.op;
    const GemmSchedule &schedule = this->schedule;
    const int later = target::block_index() - int(schedule.whole_tiles);
    const bool is_part = later >= 0;
    const int part = is_part ? later / int(schedule.split_tiles) : 0;
    const Corner at =
        TileOrder(this->product, tiles)[target::block_index() - part * int(schedule.split_tiles)];
    const Int rows = op.c.rows - at.row, cols = op.c.cols - at.col;
    const Int first = part * schedule.part_depth,
              end = is_part ? first + min(schedule.part_depth, op.depth() - first) : op.depth();
    const auto clamped = [&](Offset k) { return Int(max<Offset>(first, min<Offset>(k, end))); };
    const Int left = clamped(at.row & -block), right = clamped(Offset(at.row & -block) + block);

    const Block<shape(On).threads> waves;
    WaveTile<Atom, tiles> tile(waves.rank());
    T *const memory =
        static_cast<T *>(target::block_memory<shared_bytes(tiles, spread_for<Atom>)>());
    const auto multiply = [&]<Adjacent AlongA>(Matrix<const T> a, Int from,
                                               Int to) MGPU_EARLY_INLINE {
      if (from == to)
        return;
      multiply_block<AlongA, AlongB>(waves, memory, a.block(at.row, from, rows, to - from),
                                     op.b.block(from, at.col, to - from, cols), tile);
      waves.wait();
    };
    // The part that lies by rows goes first, since the other order spills on gfx12.
    multiply.template operator()<Adjacent::depth>(by_rows, is_lower_by_columns ? right : first,
                                                  is_lower_by_columns ? end : left);
#pragma nounroll
    for (int turn = 0; turn < 2; ++turn)
      multiply.template operator()<Adjacent::span>(turn == 0 ? diagonal : op.a,
                                                   turn == 0             ? left
                                                   : is_lower_by_columns ? first
                                                                         : right,
                                                   turn == 0             ? right
                                                   : is_lower_by_columns ? left
                                                                         : end);

    const Position within = tile.corner;
    if (within.row >= rows || within.col >= cols)
      return;
    const Matrix<T> to =
        is_part ? Matrix<T>{this->partial_sums + Offset(later) * tiles.rows * tiles.cols, rows,
                            cols, 1, tiles.rows}
                : op.c.block(at.row, at.col, rows, cols);
    tile.write(tile.lane, select(is_part, T(1), op.alpha), select(is_part, T(0), op.beta),
               to.block(within.row, within.col, rows - within.row, cols - within.col));
  }
};

// A kernel's type names it, so this one is apart from gemm's.
template <class T> struct SymmReduceKernel : gemm_impl::SplitKReduceKernel<T> {};

} // namespace level3_impl

template <class T> void plan(Queue &queue, const SymmTiles<T> &given, Int * /*info*/) {
  using namespace level3_impl;
  const bool is_lower_by_columns = given.op.a.row_stride == 1;
  TrapezoidGemm<T> product{given.op, Half::both};
  product.op.a = is_lower_by_columns ? given.op.a : given.above;
  const Matrix<const T> by_rows = is_lower_by_columns ? given.above : given.op.a;
  const auto schedule = gemm_impl::GemmSchedule::best(queue, product, false);
  const GemmTiles tiles = symm_tiles<T>(queue.gpu);
  const Offset split_elements = schedule.split_tiles * tiles.rows * tiles.cols;
  const Workspace<T> partial_sums(queue, split_elements * schedule.parts, Contents::any);
  const gemm_impl::ScheduledProduct<T> launch{product, schedule, partial_sums.data()};
  const auto multiply = [&]<Adjacent AlongB>() {
    queue.launch(SymmTilesKernel<T, AlongB>{launch, given.diagonal, by_rows, is_lower_by_columns},
                 schedule.blocks());
  };
  if (product.op.b.col_stride == 1)
    multiply.template operator()<Adjacent::span>();
  else
    multiply.template operator()<Adjacent::depth>();
  queue.launch(SymmReduceKernel<T>{{launch}}, split_elements / SymmReduceKernel<T>::threads);
}

MGPU_KERNEL(n, level3_impl::SymmTilesKernel<Scalar, level3_impl::Adjacent::depth>)
MGPU_KERNEL(t, level3_impl::SymmTilesKernel<Scalar, level3_impl::Adjacent::span>)
MGPU_KERNEL(split_k_reduce, level3_impl::SymmReduceKernel<Scalar>)

} // namespace mgpu

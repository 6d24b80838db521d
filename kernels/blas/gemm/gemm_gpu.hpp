// gemm on a whole GPU: a block for each tile of C, or with split-K for each part of a tile's K
// range.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm_degenerate.hpp"
#include "kernels/blas/gemm/gemm_reference.hpp"
#include "kernels/blas/gemm/one_column.hpp"
#include "kernels/blas/gemm/split_k.hpp"
#include "kernels/blas/gemm/tiles/gemm_block.hpp"
#include "kernels/operation/batch_launch.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace gemm_impl {

template <class T> struct GemmLaunch : ScheduledProduct<T> {
  BatchSlice batch = {}; // only with small tiles, and without split-K
};

template <class T, TileSize Size, Adjacent AlongA, Adjacent AlongB>
struct GemmKernel : GemmLaunch<T> {
  // A K-major slab has more padding, which can leave room for one pipeline stage fewer.
  static constexpr GemmTiles fitting_tiles(Gpu gpu) {
    GemmTiles tiles = tiles_of<T>(gpu, Size);
    if (slab_bytes<T>(tiles, AlongA, AlongB) > most_shared_bytes(gpu))
      --tiles.stages;
    return tiles;
  }

  static constexpr BlockShape shape(Gpu gpu) {
    const GemmTiles tiles = fitting_tiles(gpu);
    // As many as fit shared memory. The copies of unaligned operands would take their registers.
    const int blocks = gpu != Gpu::sm_90 || is_complex<T> || Size == TileSize::large ? 1
                       : Size == TileSize::small                                     ? 3
                                                                                     : 4;
    return {tiles.waves_down * tiles.waves_across * traits_of(gpu).wave_size,
            slab_bytes<T>(tiles, AlongA, AlongB), false, blocks};
  }

  template <Gpu On> __device__ void run() const {
    constexpr GemmTiles tiles = fitting_tiles(On);
    using Atom = BlockAtom<T, traits_of(On).wave_size, tiles>;
    const GemmSchedule &schedule = this->schedule;
    Gemm<T> op = this->product.op;
    unsigned block = target::block_index();
    if (Size == TileSize::small && this->batch.problems.count > 0) {
      const unsigned problem = block / unsigned(schedule.whole_tiles);
      if (!this->batch.has(problem))
        return;
      op = this->batch.of(op, problem);
      block %= unsigned(schedule.whole_tiles);
    }
    const int later = int(block) - int(schedule.whole_tiles);
    const bool is_part = later >= 0;
    const int part = is_part ? later / int(schedule.split_tiles) : 0;
    const Corner at = TileOrder(this->product, tiles)[block - part * int(schedule.split_tiles)];
    if (!this->product.changes(Offset(at.row) + tiles.rows - 1, at.col) &&
        !this->product.changes(at.row, Offset(at.col) + tiles.cols - 1))
      return;

    const Int rows = op.c.rows - at.row, cols = op.c.cols - at.col,
              first = part * schedule.part_depth;
    const Int depth = is_part ? min(schedule.part_depth, op.depth() - first) : op.depth();
    constexpr int shared_bytes = slab_bytes<T>(tiles, AlongA, AlongB, spread_for<Atom>);
    const Block<shape(On).threads> waves;
    WaveTile<Atom, tiles> tile(waves.rank());
    // After a short main loop, the epilogue's waits for memory would take most of the time.
    if (depth <= 128 && op.beta != T(0))
      prefetch(waves, op.c.block(at.row, at.col, min(rows, tiles.rows), min(cols, tiles.cols)));
    multiply_block<AlongA, AlongB>(waves, static_cast<T *>(target::block_memory<shared_bytes>()),
                                   op.a.block(at.row, first, rows, depth),
                                   op.b.block(first, at.col, depth, cols), tile);

    const Position within = tile.corner;
    if (within.row >= rows || within.col >= cols)
      return;
    const Matrix<T> to =
        is_part ? Matrix<T>{this->partial_sums + Offset(later) * tiles.rows * tiles.cols, rows,
                            cols, 1, tiles.rows}
                : Matrix<T>{op.c.address(at.row, at.col), rows, cols,
                            Size == TileSize::thin ? op.c.row_stride : 1, op.c.col_stride};
    // In a trapezoid, the wave writes only elements (i, j) of its tile with least <= i - j <=
    // most.
    const auto diagonal =
        int(max<Offset>(-tiles.cols, min<Offset>(tiles.rows, Offset(at.col) - at.row))) +
        within.col - within.row;
    const int most = this->product.half == Half::upper ? diagonal : tiles.rows;
    const int least = this->product.half == Half::lower ? diagonal : -tiles.cols;
    tile.write(tile.lane, select(is_part, T(1), op.alpha), select(is_part, T(0), op.beta),
               to.block(within.row, within.col, rows - within.row, cols - within.col),
               [&](int i, int j) { return least <= i - j && i - j <= most; });
  }
};

template <TileSize Size, class T> void launch_gemm(Queue &queue, const GemmLaunch<T> &launch) {
  using enum Adjacent;
  const Offset blocks = launch.schedule.blocks() * max<Offset>(1, launch.batch.problems.count);
  const bool a_by_span = launch.product.op.a.row_stride == 1,
             b_by_span = launch.product.op.b.col_stride == 1;
  if (a_by_span && b_by_span)
    queue.launch(GemmKernel<T, Size, span, span>{launch}, blocks);
  else if (a_by_span)
    queue.launch(GemmKernel<T, Size, span, depth>{launch}, blocks);
  else if (b_by_span)
    queue.launch(GemmKernel<T, Size, depth, span>{launch}, blocks);
  else
    queue.launch(GemmKernel<T, Size, depth, depth>{launch}, blocks);
}

// Small tiles of such operands take half as long again, and a copy within the cache takes less.
template <class T> bool repays_aligning(const Queue &queue, const Gemm<T> &op, TileSize size) {
  return (straddles_sectors(op.a) || straddles_sectors(op.b)) && size == TileSize::small &&
         min(min(op.c.rows, op.c.cols), op.depth()) > 600 &&
         (Offset(op.c.rows) + op.c.cols) * op.depth() <= queue.cached_elements<T>();
}

template <class T> void multiply_aligned(Queue &queue, TrapezoidGemm<T> product) {
  const Matrix<T> c = product.op.c;
  const Workspace<T> memory(queue, (Offset(c.rows) + c.cols + 2) * (product.op.depth() + 1),
                            Contents::any);
  T *vacant = memory.data();
  const auto align = [&](Matrix<const T> &given) {
    if (!straddles_sectors(given))
      return;
    const bool by_rows = given.row_stride != 1;
    const Matrix<const T> lines = by_rows ? given.transposed() : given;
    Matrix<T> copy{vacant, lines.rows, lines.cols, 1, lines.rows + lines.rows % 2};
    vacant += copy.col_stride * copy.cols;
    enqueue(queue, Lacpy<T>{whole(lines), copy});
    copy.conjugated = given.conjugated; // Lacpy takes the elements as they are stored
    given = by_rows ? copy.transposed() : copy;
  };
  align(product.op.a);
  align(product.op.b);
  enqueue(queue, product);
}

} // namespace gemm_impl

// Each of A, B and C must have a row or column stride of 1.
template <class T> void plan(Queue &queue, const TrapezoidGemm<T> &given, Int * /*info*/) {
  if (given.op.changes_nothing())
    return;
  auto product = given.op.c.row_stride == 1 ? given : given.transposed(); // for coalesced stores
  if (gemm_impl::with_gemv(product, [&](const Gemv<T> &gemv) { enqueue(queue, gemv); }))
    return;
  if (gemm_impl::ShallowProductKernel<T>::suits(queue, product.op))
    return gemm_impl::launch_shallow_product(queue, product);
  if (gemm_impl::DeepProductKernel<T>::suits(product.op))
    return gemm_impl::launch_deep_product(queue, product);
  if (gemm_impl::is_thin(queue.gpu, product.transposed()))
    product = product.transposed();
  const gemm_impl::GemmSchedule schedule = gemm_impl::GemmSchedule::best(queue, product);
  if constexpr (sizeof(T) == 16)
    if (gemm_impl::repays_aligning(queue, product.op, schedule.size))
      return gemm_impl::multiply_aligned(queue, product);
  const GemmTiles tiles = gemm_impl::tiles_of<T>(queue.gpu, schedule.size);
  const Offset split_elements = schedule.split_tiles * tiles.rows * tiles.cols;
  const Workspace<T> partial_sums(queue, split_elements * schedule.parts, Contents::any);
  const gemm_impl::GemmLaunch<T> launch{{product, schedule, partial_sums.data()}};
  if (schedule.size == gemm_impl::TileSize::large)
    gemm_impl::launch_gemm<gemm_impl::TileSize::large>(queue, launch);
  else if (schedule.size == gemm_impl::TileSize::thin)
    gemm_impl::launch_gemm<gemm_impl::TileSize::thin>(queue, launch);
  else
    gemm_impl::launch_gemm<gemm_impl::TileSize::small>(queue, launch);
  queue.launch(gemm_impl::SplitKReduceKernel<T>{launch},
               split_elements / gemm_impl::SplitKReduceKernel<T>::threads);
}

template <class T> using TrapezoidGemmBatch = Batch<TrapezoidGemm<T>>;

template <class T> void plan(Queue &queue, const TrapezoidGemmBatch<T> &given, Int *infos) {
  if (given.model.op.changes_nothing())
    return;
  const auto batch =
      given.model.op.c.row_stride == 1 ? given : given.with(given.model.transposed());
  constexpr gemm_impl::TileSize size = gemm_impl::TileSize::small;
  const Offset tiles =
      gemm_impl::TileOrder(batch.model, gemm_impl::tiles_of<T>(queue.gpu, size)).count();
  const int threads =
      gemm_impl::GemmKernel<T, size, gemm_impl::Adjacent::span, gemm_impl::Adjacent::span>::shape(
          queue.gpu)
          .threads;
  const gemm_impl::GemmSchedule schedule{size, tiles, 0, 1, batch.model.op.depth()};
  for_each_slice(batch, infos, tiles * threads, [&](const BatchSlice &slice) {
    gemm_impl::launch_gemm<size>(queue,
                                 gemm_impl::GemmLaunch<T>{{batch.model, schedule, nullptr}, slice});
  });
}

template <class T> void plan(Queue &queue, const Gemm<T> &op, Int *info) {
  if (!queue.reference)
    plan(queue, TrapezoidGemm<T>{op, Half::both}, info);
  else if (!op.changes_nothing())
    launch_as_grid(queue, Reference<Gemm<T>>{op, Offset(op.c.rows) * op.c.cols}, info);
}

MGPU_KERNEL(reference, GridKernel<Reference<Gemm<Scalar>>>)
MGPU_KERNEL(split_k_reduce, gemm_impl::SplitKReduceKernel<Scalar>)
MGPU_KERNEL(shallow, gemm_impl::ShallowProductKernel<Scalar>)
MGPU_KERNEL(deep, gemm_impl::DeepProductKernel<Scalar>)
MGPU_KERNEL(deep_sums, RowSumsKernel<PartialSums<gemm_impl::DeepProductTerms<Scalar>>>)
// The letters tell whether A and B lie as they would untransposed.
#define MGPU_GEMM_KERNEL(size, letters, a, b)                                                      \
  MGPU_KERNEL(size##_##letters,                                                                    \
              gemm_impl::GemmKernel<Scalar, gemm_impl::TileSize::size, gemm_impl::Adjacent::a,     \
                                    gemm_impl::Adjacent::b>)
#define MGPU_GEMM_KERNELS(size)                                                                    \
  MGPU_GEMM_KERNEL(size, nn, span, depth)                                                          \
  MGPU_GEMM_KERNEL(size, nt, span, span)                                                           \
  MGPU_GEMM_KERNEL(size, tn, depth, depth) MGPU_GEMM_KERNEL(size, tt, depth, span)
MGPU_GEMM_KERNELS(large)
MGPU_GEMM_KERNELS(small)
MGPU_GEMM_KERNELS(thin)

} // namespace mgpu

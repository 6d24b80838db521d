// Batched gemm for small matrices, straight from global memory. Larger ones go to gemm_gpu.hpp.
#pragma once

#include "kernels/blas/gemm/gemm_group.hpp"
#include "kernels/blas/gemm/gemm_mixed.hpp"
#include "kernels/blas/gemm/gemm_schedule.hpp"
#include "kernels/blas/gemm/one_column.hpp"
#include "kernels/blas/gemm/tiles/gemm_block.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {
namespace gemm_impl {

// A thread for each 2 x 2 micro-tile of C.
template <class T> struct GemmMicroTileKernel : BatchKernel<Gemm<T>> {
  template <Gpu> __device__ void run() const {
    if (!this->slice.has(this->problem()))
      return;
    const Gemm<T> op = this->slice.of(this->model, this->problem());
    const unsigned down = divide_up(op.c.rows, 2), micro_tile = this->rank();
    const Int row = Int(2 * (micro_tile % down)), col = Int(2 * (micro_tile / down));
    if (!is_complex<T> && has_pairs(op.a) && has_pairs(op.b) && has_pairs<T>(op.c))
      MicroTile<T, !is_complex<T>>(op, op.depth(), row, col)
          .write(op.alpha, op.beta, op.c, row, col);
    else
      MicroTile<T, false>(op, op.depth(), row, col).write(op.alpha, op.beta, op.c, row, col);
  }
};

// Asks for a wave's tile of C, so that it arrives together with A and B.
template <class Tile, class T>
__device__ void prefetch_tile(const Gemm<T> &op, int lane, Int row, Int col) {
  constexpr int lanes_down = Tile::Atom::lanes / Tile::cols;
  if (op.beta != T(0))
    prefetch_to_l2(op.c.address(
        min(row + lane % lanes_down * (Tile::rows - 1) / (lanes_down - 1), op.c.rows - 1),
        min(col + lane / lanes_down, op.c.cols - 1)));
}

// A wave for each tile of C.
template <class T, int Rows = is_complex<T> ? 16 : 32>
struct GemmWavesKernel : BatchKernel<Gemm<T>> {
  static constexpr int rows = Rows, cols = 16;

  static constexpr BlockShape shape(Gpu) {
    return GemmWavesKernel::with_registers(is_complex<T> ? 96 : 255);
  }

  template <Gpu On> __device__ void run() const {
    if (!this->slice.has(this->problem()))
      return;
    using Atom = BlockAtom<T, traits_of(On).wave_size, tiles_of<T>(On, TileSize::small)>;
    const Gemm<T> op = this->slice.of(this->model, this->problem());
    const unsigned down = divide_up(op.c.rows, rows), tile = unsigned(this->rank()) / Atom::lanes;
    const auto lane = int(this->thread() % Atom::lanes);
    const auto row = Int(tile % down * rows), col = Int(tile / down * cols);
    prefetch_tile<Tile<Atom, rows, cols>>(op, lane, row, col);
    multiply_tile<Tile<Atom, rows, cols>, steps_ahead<Atom>>(op, lane, row, col);
  }
};

// For a C with few rows.
template <class T> struct ShortWavesKernel : GemmWavesKernel<T, 16> {};

// A wave may take a few tiles, which then share the search for their problem.
template <class T> struct TrapezoidWavesKernel : BatchKernel<TrapezoidByWaves<T>> {
  static constexpr int side = 16, most_tiles = sizeof(T) == 16 ? 1 : 3;

  static constexpr BlockShape shape(Gpu) {
    return TrapezoidWavesKernel::with_registers(sizeof(T) == 16 ? 255 : 80);
  }
  static constexpr int tiles_of_triangle(Int order) {
    const auto lines = int(divide_up<Int>(order, side));
    return lines * (lines + 1) / 2;
  }

  template <Gpu On> __device__ void run() const {
    using Atom = BlockAtom<T, traits_of(On).wave_size, tiles_of<T>(On, TileSize::small)>;
    using OwnTile = Tile<Atom, side, side>;
    if (!this->slice.has(this->problem()))
      return;
    const Gemm<T> op = this->slice.of(this->model.product, this->problem()).op;
    const auto lane = int(this->thread() % Atom::lanes);
    for_own_tiles<Atom>([&](int row, int col) { prefetch_tile<OwnTile>(op, lane, row, col); });
    for_own_tiles<Atom>([&](int row, int col) { update<OwnTile>(op, recomputed(lane), row, col); });
  }

private:
  template <class Atom> MGPU_EARLY_INLINE __device__ void for_own_tiles(auto visit) const {
    const TrapezoidGemm<T> &product = this->model.product;
    auto tile = int(unsigned(this->rank()) / Atom::lanes);
#pragma nounroll
    do {
      int far = 0;
#pragma unroll
      for (int line = 1; line < TrapezoidByWaves<T>::largest_order / side; ++line)
        far += tile >= line * (line + 1) / 2;
      const int near = tile - far * (far + 1) / 2;
      const int row = side * (product.half == Half::lower ? far : near);
      visit(row, side * (far + near) - row);
      tile += this->threads_each / Atom::lanes;
    } while (most_tiles > 1 && tile < tiles_of_triangle(product.op.c.rows));
  }

  template <class OwnTile>
  MGPU_EARLY_INLINE __device__ void update(const Gemm<T> &op, int lane, int row, int col) const {
    const bool is_real = is_complex<T> && this->model.has_real_diagonal && row == col;
    multiply_tile<OwnTile, steps_ahead<typename OwnTile::Atom>>(
        op, lane, row, col, [&](auto &sums, Matrix<T> c) {
          sums.write(lane, op.alpha, op.beta, c, [&](int i, int j) {
            return this->model.product.changes(row + i, col + j) && !(is_real && i == j);
          });
          if (is_real)
            sums.for_each(lane, c, [&](int i, int j, const auto &sum) {
              if (i == j)
                c(i, i) =
                    T(load_scale_and_add(real_part(op.beta), reinterpret_cast<Real<T> *>(&c(i, i)),
                                         real_part(op.alpha) * Real<T>(real_part(sum))));
            });
        });
  }
};

template <class T> Offset threads_for_tiles(const Queue &queue, Matrix<T> c, Int rows, Int cols) {
  return Offset(divide_up(c.rows, rows)) * divide_up(c.cols, cols) * traits_of(queue.gpu).wave_size;
}

// Whether a small C leaves so much more of blocks' tiles empty than of waves', that reading the
// operands more often costs less.
template <class T> constexpr bool wastes_block_tiles(Gpu gpu, Matrix<T> c) {
  const auto covered = [&](int rows, int cols) {
    return double(divide_up(c.rows, rows)) * rows * divide_up(c.cols, cols) * cols;
  };
  const GemmTiles tiles = tiles_of<T>(gpu, TileSize::small);
  const double least_waste = __is_same(T, double) ? 2 : 1.3;
  const Int side = min(c.rows, c.cols);
  return side > 32 && side <= 96 &&
         covered(tiles.rows, tiles.cols) >=
             least_waste * covered(GemmWavesKernel<T>::rows, GemmWavesKernel<T>::cols);
}

} // namespace gemm_impl

template <class T> void plan(Queue &queue, const Batch<Gemm<T>> &given, Int *infos) {
  if (given.model.changes_nothing())
    return;
  const auto batch = given.model.c.row_stride == 1 ? given : given.with(given.model.transposed());
  if (batch.model.depth() >= 16 &&
      gemm_impl::with_gemv<T>({batch.model, Half::both}, [&](const Gemv<T> &gemv) {
        enqueue(queue, batch.with(gemv), infos);
      }))
    return;
  using ByWaves = gemm_impl::GemmWavesKernel<T>;
  using Short = gemm_impl::ShortWavesKernel<T>;
  const Matrix<T> c = batch.model.c;
  const Int depth = batch.model.depth(), longer = max(c.rows, c.cols),
            shorter = min(c.rows, c.cols);
  // A shallow product is bound by its pass over C, and smaller tiles keep more of that in flight.
  const bool suits_threads = depth <= 4 && longer <= 20 && sizeof(T) <= 8;
  const bool suits_waves = depth <= 16 && !__is_same(T, double);
  if (longer <= queue.tuned<T>(Knob::gemm_thread_order, 8) || shorter <= 2 || suits_threads)
    launch_batch<gemm_impl::GemmMicroTileKernel<T>>(
        queue, batch, infos, Offset(divide_up(c.rows, 2)) * divide_up(c.cols, 2));
  else if (shorter > queue.tuned<T>(Knob::gemm_wave_order, 32) && !suits_waves &&
           !gemm_impl::wastes_block_tiles(queue.gpu, c))
    enqueue(queue, batch.with(TrapezoidGemm<T>{batch.model, Half::both}));
  else if (c.rows <= Short::rows)
    launch_batch<Short>(queue, batch, infos,
                        gemm_impl::threads_for_tiles(queue, c, Short::rows, Short::cols));
  else
    launch_batch<ByWaves>(queue, batch, infos,
                          gemm_impl::threads_for_tiles(queue, c, ByWaves::rows, ByWaves::cols));
}

template <class T> void plan(Queue &queue, const Batch<TrapezoidByWaves<T>> &batch, Int *infos) {
  using Kernel = gemm_impl::TrapezoidWavesKernel<T>;
  const Gemm<T> &op = batch.model.product.op;
  // A larger factor would leave the L1 cache between a wave's tiles.
  const bool is_small = Offset(op.c.rows) * op.depth() * sizeof(T) <= 12 << 10;
  const int tiles = Kernel::tiles_of_triangle(op.c.rows),
            waves = divide_up(tiles, is_small ? Kernel::most_tiles : 1);
  launch_batch<Kernel>(queue, batch, infos, waves * traits_of(queue.gpu).wave_size);
}

MGPU_KERNEL(pieces, gemm_impl::GemmMicroTileKernel<Scalar>)
MGPU_KERNEL(waves, gemm_impl::GemmWavesKernel<Scalar>)
MGPU_KERNEL(short_waves, gemm_impl::ShortWavesKernel<Scalar>)
MGPU_KERNEL(mixed, gemm_impl::MixedGemmKernel<Scalar>)
MGPU_KERNEL(trapezoid, gemm_impl::TrapezoidWavesKernel<Scalar>)

} // namespace mgpu

// gemm on a whole GPU: a block for each tile of C.
#pragma once

#include "kernels/blas/gemm_block.hpp"
#include "kernels/blas/gemm_reference.hpp"
#include "kernels/grid_kernel.hpp"

namespace mgpu {

enum class TileSize : uint8_t { small, large };

template <class T> constexpr GemmTiles tiles_of(Gpu gpu, TileSize size) {
  const GpuTraits traits = traits_of(gpu);
  const TileChoice choice = is_complex<T>    ? traits.complex
                            : sizeof(T) == 8 ? traits.real_double
                                             : traits.real_single;
  return size == TileSize::large ? choice.large : choice.small;
}

template <class T> constexpr Offset tile_count(const Gemm<T> &op, GemmTiles tiles) {
  return Offset(divide_up(op.c.rows, tiles.rows)) * divide_up(op.c.cols, tiles.cols);
}

template <class T, TileSize Size, Adjacent AlongA, Adjacent AlongB> struct GemmKernel {
  Gemm<T> op;

  static constexpr BlockShape shape(Gpu gpu) {
    const GemmTiles tiles = tiles_of<T>(gpu, Size);
    const int stage = SlabLayout::of<T>(AlongA, tiles.rows, tiles.depth).elements() +
                      SlabLayout::of<T>(AlongB, tiles.cols, tiles.depth).elements();
    return {tiles.waves_down * tiles.waves_across * traits_of(gpu).wave_size,
            tiles.stages * stage * int(sizeof(T))};
  }

  template <Gpu On> __device__ void run() const {
    multiply_block<AtomFor<T, traits_of(On).wave_size>, tiles_of<T>(On, Size), AlongA, AlongB>(op);
  }
};

// Large tiles load less, but leave processors idle when there are few, and hide nothing behind
// their first loads and last stores when the product is shallow.
template <class T> bool prefers_large_tiles(const Queue &queue, const Gemm<T> &op) {
  const auto time = [&](TileSize size, double efficiency, int overhead_depth) {
    const GemmTiles tiles = tiles_of<T>(queue.gpu, size);
    const auto rounds = double(divide_up<Offset>(tile_count(op, tiles), queue.processors));
    return rounds * tiles.rows * tiles.cols * (double(op.depth()) + overhead_depth) / efficiency;
  };
  return time(TileSize::large, 1.0, 96) < time(TileSize::small, 0.8, 16);
}

template <TileSize Size, class T> void launch_gemm(Queue &queue, const Gemm<T> &op) {
  using enum Adjacent;
  const Offset blocks = tile_count(op, tiles_of<T>(queue.gpu, Size));
  const bool a_by_span = op.a.row_stride == 1, b_by_span = op.b.col_stride == 1;
  if (a_by_span && b_by_span)
    queue.launch(GemmKernel<T, Size, span, span>{op}, blocks);
  else if (a_by_span)
    queue.launch(GemmKernel<T, Size, span, depth>{op}, blocks);
  else if (b_by_span)
    queue.launch(GemmKernel<T, Size, depth, span>{op}, blocks);
  else
    queue.launch(GemmKernel<T, Size, depth, depth>{op}, blocks);
}

// One stride of each view must be 1.
template <class T> void plan(Queue &queue, const Gemm<T> &given, Int *info) {
  if (given.changes_nothing())
    return;
  if (queue.plain)
    return launch_as_grid(queue, Plainly<Gemm<T>>{given, Offset(given.c.rows) * given.c.cols},
                          info);
  const Gemm<T> op = given.c.row_stride == 1 ? given : given.transposed(); // for coalesced stores
  if (prefers_large_tiles(queue, op))
    launch_gemm<TileSize::large>(queue, op);
  else
    launch_gemm<TileSize::small>(queue, op);
}

MGPU_KERNEL(reference, GridKernel<Plainly<Gemm<Scalar>>>)
MGPU_KERNEL(large_nn, GemmKernel<Scalar, TileSize::large, Adjacent::span, Adjacent::depth>)
MGPU_KERNEL(large_nt, GemmKernel<Scalar, TileSize::large, Adjacent::span, Adjacent::span>)
MGPU_KERNEL(large_tn, GemmKernel<Scalar, TileSize::large, Adjacent::depth, Adjacent::depth>)
MGPU_KERNEL(large_tt, GemmKernel<Scalar, TileSize::large, Adjacent::depth, Adjacent::span>)
MGPU_KERNEL(small_nn, GemmKernel<Scalar, TileSize::small, Adjacent::span, Adjacent::depth>)
MGPU_KERNEL(small_nt, GemmKernel<Scalar, TileSize::small, Adjacent::span, Adjacent::span>)
MGPU_KERNEL(small_tn, GemmKernel<Scalar, TileSize::small, Adjacent::depth, Adjacent::depth>)
MGPU_KERNEL(small_tt, GemmKernel<Scalar, TileSize::small, Adjacent::depth, Adjacent::span>)

} // namespace mgpu

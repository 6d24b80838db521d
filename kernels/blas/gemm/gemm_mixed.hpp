// gemm for a batch of mixed sizes. A few waves share a problem's tiles, straight from global
// memory.
#pragma once

#include "kernels/blas/gemm/gemm_group.hpp"
#include "kernels/blas/gemm/gemm_schedule.hpp"
#include "kernels/blas/gemm/tiles/gemm_block.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {
namespace gemm_impl {

template <class T> struct LoadedGemm : Gemm<T> {};
template <class T> constexpr bool has_strides_in_registers<LoadedGemm<T>> = true;

template <class T> struct MixedGemmKernel : BatchKernel<Gemm<T>, 128, MixedSlice<Gemm<T>>> {
  static constexpr int rows = is_complex<T> ? 16 : 32, cols = 16;

  static constexpr BlockShape shape(Gpu) { return {128, 0, false, is_complex<T> ? 3 : 4}; }

  template <Gpu On> __device__ void run() const {
    if (!this->slice.has(this->problem()))
      return;
    using Atom = BlockAtom<T, traits_of(On).wave_size, tiles_of<T>(On, TileSize::small)>;
    const LoadedGemm<T> op{this->slice.of(this->model, this->problem())};
    const WorkSplit threads{this->rank(), int(this->threads_each)};
    prefetch_operands(threads, op);
    multiply_tiles<Tile<Atom, rows, cols>, 2>(op, threads.rank(), threads.size());
  }
};

} // namespace gemm_impl

template <class T> void plan(Queue &queue, const MixedBatch<Gemm<T>> &batch, Int *infos) {
  using Kernel = gemm_impl::MixedGemmKernel<T>;
  const Int tiles = divide_up(batch.order, Kernel::rows) * divide_up(batch.order, Kernel::cols);
  const Int waves = batch.order <= 32 ? tiles : tiles / 2; // since most problems have fewer tiles
  launch_batch<Kernel>(queue, batch, infos, waves * traits_of(queue.gpu).wave_size);
}

} // namespace mgpu

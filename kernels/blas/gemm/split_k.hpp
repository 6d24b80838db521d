#pragma once

#include "kernels/blas/gemm/gemm_schedule.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu::gemm_impl {

template <class T> struct ScheduledProduct {
  TrapezoidGemm<T> product;
  GemmSchedule schedule;
  T *partial_sums; // split-K: a column-major tile for each part
};

// The second kernel of split-K. A thread for each element adds the parts in a fixed order, so that
// the result is reproducible.
template <class T> struct SplitKReduceKernel : ScheduledProduct<T> {
  static constexpr int threads = 256;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu On> __device__ void run() const {
    const GemmSchedule &schedule = this->schedule;
    const GemmTiles tiles = tiles_of<T>(On, schedule.size);
    const int area = tiles.rows * tiles.cols,
              own = target::block_index() * threads + target::block_rank();
    const Corner at = TileOrder(this->product, tiles)[unsigned(schedule.whole_tiles) + own / area];
    const Offset i = Offset(at.row) + own % tiles.rows,
                 j = Offset(at.col) + own % area / tiles.rows;
    if (!this->product.has_element(i, j))
      return;
    const T sum = walk_range<8>({0, 1}, 0, schedule.parts, T(0), [&](T total, Offset part) {
      return total + this->partial_sums[part * schedule.split_tiles * area + own];
    });
    this->product.finish(i, j, sum);
  }
};

} // namespace mgpu::gemm_impl

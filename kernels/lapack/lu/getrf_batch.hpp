// Batched LU. A small matrix gets a Segment, and a larger one a block, with a row in each thread.
// Past a few hundred columns, the block factors a panel, and batched trsv and gemm do the rest.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/lu/getrf_rows.hpp"
#include "kernels/lapack/lu/getrf_segment.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {
namespace lu_impl {

// Factors `count` columns from `first`, and swaps the rows of the others.
template <class T, int Threads, class Slice = BatchSlice>
struct LuBlockKernel : BatchKernel<Getrf<T>, Threads, Slice> {
  Int first = 0, count = largest_int;

  static constexpr BlockShape shape(Gpu) { return {Threads, 0, false, 512 / Threads}; }

  template <Gpu> __device__ void run() const {
    const unsigned problem = target::block_index();
    if (!this->slice.has(problem))
      return;
    const Block<Threads> block;
    const Getrf<T> op = this->slice.of(this->model, problem);
    const Getrf<T> panel{op.a.block(first, first, op.a.rows - first, min(count, op.a.cols - first)),
                         op.pivots + first};
    const Int info = LeftLookingRowLu<Block<Threads>, T>(block, panel).factor();
    if (block.rank() == 0)
      this->slice.report(problem, info == 0 ? 0 : first + info);
    if (!Slice::is_uniform || panel.a.cols == op.a.cols)
      return;
    for_each_index(block, 0, op.a.cols - panel.a.cols, [&](Offset other) {
      const Offset j = other < first ? other : other + panel.a.cols;
#pragma nounroll
      for (Int k = 0; k < panel.pivot_count(); ++k)
        if (const Int pivot = panel.pivots[k] - 1; pivot != k)
          swap(op.a(first + k, j), op.a(first + pivot, j));
    });
    block.sync();
    for_each_index(block, 0, panel.pivot_count(), [&](Offset k) { panel.pivots[k] += first; });
  }
};

template <class T, int Order>
using MixedSegmentKernel = LuSegmentKernel<T, Order, MixedSlice<Getrf<T>>>;
template <class T, int Order>
using MixedBlockKernel = LuBlockKernel<T, Order, MixedSlice<Getrf<T>>>;

// The factorisation of a panel that has more rows than a block has threads, as an operation that a
// batch can run.
template <class T> struct LuColumns {
  Getrf<T> op;
  Int first, count;

  constexpr void arrays(auto visit) { op.arrays(visit); }
  constexpr Int order() const { return max(op.a.rows, op.a.cols); }
};

} // namespace lu_impl

template <class T>
__device__ Int compute(const ProblemGroup &group, const lu_impl::LuColumns<T> &panel) {
  return lu_impl::factor_columns(group, panel.op, panel.first, panel.count);
}

template <class T> void plan(Queue &queue, const Batch<Getrf<T>> &batch, Int *infos) {
  const Getrf<T> &op = batch.model;
  const Int order = max(op.a.rows, op.a.cols);
  if (op.a.empty())
    return;
  const Int widest = lu_impl::LuSegmentKernel<T, 32>::fits(queue.gpu) ? 32 : 16;
  if (order <= 2)
    return launch_batch<lu_impl::LuSegmentKernel<T, 2>>(queue, batch, infos, 2);
  if (order > 16 && order <= min<Int>(widest, 24))
    return launch_batch<lu_impl::LuSegmentKernel<T, 24>>(queue, batch, infos, Segment::widest);
  if (order <= widest)
    return with_segment_width<Segment::widest>(order, [&]<int Order>() {
      launch_batch<lu_impl::LuSegmentKernel<T, Order>>(queue, batch, infos, Order);
    });
  for (Int first = 0, count = 0; first < op.pivot_count(); first += count) {
    const Int rows = op.a.rows - first, cols = op.a.cols - first;
    const Int most_at_once = first > 0 ? 96 : is_complex<T> ? 128 : 256;
    const bool is_last = max(rows, cols) <= 512 && min(rows, cols) <= most_at_once;
    count = is_last ? cols : min<Int>(Segment::widest, min(rows, cols));
    const auto by_rows = [&]<int Threads>() {
      launch_batch<lu_impl::LuBlockKernel<T, Threads>>(queue, batch, infos, Threads, first, count);
    };
    if (rows <= 64)
      by_rows.template operator()<64>();
    else if (rows <= 128)
      by_rows.template operator()<128>();
    else if (rows <= 256)
      by_rows.template operator()<256>();
    else if (rows <= 512)
      by_rows.template operator()<512>();
    else
      plan(queue, batch.with(lu_impl::LuColumns<T>{op, first, count}), infos);
    if (is_last)
      return;
    enqueue(queue, batch.with(op.solve_right(first, count, op.a.cols)));
    enqueue(queue, batch.with(op.subtract_right(first, count, op.a.cols)));
  }
}

template <class T> void plan(Queue &queue, const MixedBatch<Getrf<T>> &batch, Int *infos) {
  if (batch.order <= 16)
    launch_batch<lu_impl::MixedSegmentKernel<T, 16>>(queue, batch, infos, 16);
  else if (batch.order <= 32 && lu_impl::MixedSegmentKernel<T, 32>::fits(queue.gpu))
    launch_batch<lu_impl::MixedSegmentKernel<T, 32>>(queue, batch, infos, 32);
  else if (batch.order <= 64)
    launch_batch<lu_impl::MixedBlockKernel<T, 64>>(queue, batch, infos, 64);
  else
    launch_batch<lu_impl::MixedBlockKernel<T, 256>>(queue, batch, infos, 256);
}

MGPU_KERNEL(up_to_2, lu_impl::LuSegmentKernel<Scalar, 2>)
MGPU_KERNEL(up_to_4, lu_impl::LuSegmentKernel<Scalar, 4>)
MGPU_KERNEL(up_to_8, lu_impl::LuSegmentKernel<Scalar, 8>)
MGPU_KERNEL(up_to_16, lu_impl::LuSegmentKernel<Scalar, 16>)
MGPU_KERNEL(up_to_24, lu_impl::LuSegmentKernel<Scalar, 24>)
MGPU_KERNEL(up_to_32, lu_impl::LuSegmentKernel<Scalar, 32>)
MGPU_KERNEL(up_to_64, lu_impl::LuBlockKernel<Scalar, 64>)
MGPU_KERNEL(up_to_128, lu_impl::LuBlockKernel<Scalar, 128>)
MGPU_KERNEL(up_to_256, lu_impl::LuBlockKernel<Scalar, 256>)
MGPU_KERNEL(up_to_512, lu_impl::LuBlockKernel<Scalar, 512>)
MGPU_KERNEL(mixed_up_to_16, lu_impl::MixedSegmentKernel<Scalar, 16>)
MGPU_KERNEL(mixed_up_to_32, lu_impl::MixedSegmentKernel<Scalar, 32>)
MGPU_KERNEL(mixed_up_to_64, lu_impl::MixedBlockKernel<Scalar, 64>)
MGPU_KERNEL(mixed_up_to_256, lu_impl::MixedBlockKernel<Scalar, 256>)
MGPU_KERNEL(panel, ProblemGroupKernel<lu_impl::LuColumns<Scalar>>)

} // namespace mgpu

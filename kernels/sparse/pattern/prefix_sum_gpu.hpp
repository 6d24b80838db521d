// A prefix sum in two kernels: each block adds up its part, and then scans it from the sum of the
// parts before.
#pragma once

#include "backends/device/block_primitives.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/sparse/pattern/prefix_sum.hpp"

namespace mgpu {
namespace sparse_impl {

struct PrefixSumParts : LooseGridKernel {
  static constexpr int threads = LooseGrid::threads, each = 4, tile = threads * each;

  PrefixSum op;
  Offset length; // of a part
  Offset *sums;  // of the parts
  Int *info;

  __device__ Offset first() const { return target::block_index() * length; }
  __device__ Offset end() const { return min<Offset>(first() + length, op.rows); }
};

struct PartSumsKernel : PrefixSumParts {
  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const Offset sum = fold<each>(
        block, first(), end(), Offset(0),
        [&](Offset so_far, Offset row) { return so_far + op.starts[row + 1]; }, plus);
    if (block.rank() == 0)
      sums[target::block_index()] = sum;
  }
};

struct PrefixSumKernel : PrefixSumParts {
  template <Gpu> __device__ void run() const {
    // By each wave alone. The info may be the queue's condition, so no barrier may come before it.
    const Wave wave = LooseGrid().wave();
    Offset start = 0, total = 0;
    for_each_index(wave, 0, target::block_count(), [&](Offset part) {
      start += part < target::block_index() ? sums[part] : 0;
      total += sums[part];
    });
    start = wave.reduce(start, plus);
    total = wave.reduce(total, plus);
    if (LooseGrid().rank() == 0) {
      op.starts.set(0, 0);
      if (total > op.starts.largest() && info)
        *info = op.overflow();
      else if (op.total.data)
        op.total.set(0, total);
    }
    for (Offset from = first(); from < end() && total <= op.starts.largest(); from += tile) {
      const Offset row = from + Offset(target::block_rank()) * each;
      Offset lengths[each], own = 0;
#pragma unroll
      for (int e = 0; e < each; ++e)
        own += lengths[e] = row + e < end() ? op.starts[row + e + 1] : 0;
      const Scanned<Offset> scanned = scan_block<threads>(own, Offset(0));
      own = start + scanned.before;
#pragma unroll
      for (int e = 0; e < each; own += lengths[e++])
        if (row + e < end())
          op.starts.set(row + e + 1, op.leaves_cursors ? own : own + lengths[e]);
      start += scanned.total;
    }
  }
};

} // namespace sparse_impl

MGPU_KERNEL(parts, sparse_impl::PartSumsKernel)
MGPU_KERNEL(scan, sparse_impl::PrefixSumKernel)

inline void plan(Queue &queue, const PrefixSum &op, Int *info) {
  using Parts = sparse_impl::PrefixSumParts;
  const Offset tiles = divide_up<Offset>(max<Int>(op.rows, 1), Parts::tile);
  const Offset tiles_each = divide_up(tiles, Offset(6) * queue.processors);
  const Offset blocks = divide_up(tiles, tiles_each);
  const Workspace<Offset> sums(queue, blocks, Contents::any);
  const Parts parts{{}, op, tiles_each * Parts::tile, sums.data(), info};
  queue.launch(sparse_impl::PartSumsKernel{parts}, blocks);
  queue.launch(sparse_impl::PrefixSumKernel{parts}, blocks);
}

} // namespace mgpu

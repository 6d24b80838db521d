// Hopper's product kernel. Its blocks are persistent. One thread feeds a pipeline by bulk copies,
// and runs ahead into the next tile while the warpgroups finish theirs.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/matmul/gpu/pipeline.hpp"
#include "kernels/matmul/gpu/warpgroup_sums.hpp"
#include "kernels/matmul/gpu/warpgroups.hpp"

namespace mgpu {
namespace matmul_impl {

template <int Index> struct WarpgroupKernel {
  static constexpr WarpgroupTile tile = warpgroup_tiles[Index];
  static constexpr int rows = tile.rows, cols = tile.cols, groups = rows / 64;
  static constexpr bool is_sparse = tile.is_sparse;
  using Sums = WarpgroupSums<cols, is_sparse>;
  static constexpr int a_bytes = is_sparse ? CompressedTile::most_bytes : box_bytes;
  static constexpr int b_bytes = cols * 128, stage_bytes = b_bytes + groups * a_bytes;
  static constexpr int strips_bytes = 4 * groups * Sums::strip_bytes;
  // An SM has 228 KiB, of which each block loses 1 KiB, and up to another to the swizzle's
  // alignment.
  static constexpr int stages =
      ((228 / tile.blocks_per_processor() - 2) * 1024 - strips_bytes - 256) / stage_bytes;
  using Ring = Pipeline<stages, stage_bytes>;
  // Registers can only be handed over by a whole warpgroup.
  static constexpr bool moves_registers = groups == 2;

  TensorMap maps[2]; // first, for MGPU_KERNEL_IN_PLACE
  Matmul op;
  Output c; // by columns
  Schedule schedule;
  int cluster;
  bool is_transposed;

  static constexpr BlockShape shape(Gpu) {
    return {128 * groups + (moves_registers ? 128 : 32), 1024 + strips_bytes + Ring::bytes, false,
            tile.blocks_per_processor()};
  }

  template <Gpu On> __device__ void run(const void *self) const {
    char *memory = static_cast<char *>(target::block_memory<shape(On).shared_bytes>());
    memory += -hopper::shared_address(memory) % 1024;
    Ring ring(hopper::shared_address(memory));
    const int thread = target::block_rank();
    // A broadcast tells the compiler that the warp agrees, so that it can use uniform registers.
    const int warp = int(target::broadcast(thread / 32, 0, 32));
    if (thread == 0)
      ring.init(4 * groups * cluster);
    if (cluster > 1)
      hopper::cluster_barrier();
    else
      target::block_barrier();
    if (warp >= 4 * groups) {
      if constexpr (moves_registers)
        hopper::yield_registers<40>();
      if (thread == 128 * groups)
        produce(ring, static_cast<const TensorMap *>(self));
    } else {
      if constexpr (moves_registers)
        hopper::claim_registers<232>();
      consume(ring, memory, warp, thread % 128);
    }
  }

private:
  __device__ int place_in_cluster() const { return target::block_index() & (cluster - 1); }

  template <class Visit> MGPU_EARLY_INLINE __device__ void for_each_item(Visit visit) const {
    const auto items = unsigned(schedule.items());
#pragma nounroll
    for (unsigned each = target::block_index() >> cluster / 2; each < items;
         each += target::block_count() >> cluster / 2) {
      Item item = schedule[each];
      item.row += place_in_cluster() * rows;
      visit(item, int(((Offset(item.depth) * op.a.bytes()) + 127) / 128));
    }
  }

  MGPU_EARLY_INLINE __device__ void produce(Ring &ring, const TensorMap *own_maps) const {
    const CompressedTile compressed{op.a.bytes()};
    const int step = 128 >> op.a.bytes() / 2;
    for_each_item([&](const Item &item, int slabs) MGPU_EARLY_INLINE {
#pragma nounroll
      for (int slab = 0, p = int(item.first); slab < slabs; ++slab, p += step, ring.advance()) {
        const auto copy = [&](int to, int side, const Factor &x, Unsigned line, bool to_both) {
          hopper::copy_box(ring.buffer() + to, own_maps + side, x.by_depth() ? p : int(line),
                           x.by_depth() ? int(line) : p, x.batch_stride ? int(item.problem) : 0,
                           ring.filled(), to_both);
        };
        ring.await_emptied();
        hopper::arrive_and_announce(ring.filled(),
                                    b_bytes + groups * (is_sparse ? compressed.bytes() : a_bytes));
#pragma unroll
        for (int box = 0; box < groups; ++box) {
          const Unsigned line = item.row + 64 * box;
          if constexpr (is_sparse)
            hopper::copy_bytes(ring.buffer() + b_bytes + box * a_bytes,
                               op.a.data +
                                   compressed.start(op.a.ld, min<Unsigned>(line, op.c.rows - 1), p),
                               compressed.bytes(), ring.filled());
          else
            copy(b_bytes + box * a_bytes, 0, op.a, line, false);
        }
#pragma unroll
        for (int box = 0; box < divide_up(cols, 64); ++box)
          if ((box & (cluster - 1)) == place_in_cluster())
            copy(box * box_bytes, 1, op.b, item.col + 64 * box, cluster > 1);
      }
    });
    // A block must outlast the other's arrivals at its barriers.
    for (int stage = 0; cluster > 1 && stage < stages; ++stage, ring.advance())
      ring.await_emptied();
  }

  MGPU_EARLY_INLINE __device__ void consume(Ring &ring, char *memory, int warp, int thread) const {
    const int lane = thread % 32;
    const StageLayout layout = {memory, b_bytes + warp / 4 * a_bytes, 0};
    for_each_item([&](const Item &item, int slabs) MGPU_EARLY_INLINE {
      Sums sums;
      sums.multiply(op, ring, layout, thread, slabs, [&](uint32_t barrier) {
        if (lane < cluster)
          hopper::arrive_in_block(barrier, lane);
      });
      sums.finish(c, is_transposed, item.output, item.row + 16 * warp, item.col, lane,
                  memory + Ring::bytes + warp * Sums::strip_bytes);
    });
  }
};

inline TensorLayout tensor_of(const Factor &x, Int lines, Int depth, Int count, int box_lines) {
  const uint64_t length = x.by_depth() ? depth : lines, runs = x.by_depth() ? lines : depth;
  const bool is_batch = x.batch_stride != 0;
  return {x.data,
          x.bytes(),
          box_lines,
          {length, runs, is_batch ? uint64_t(count) : 1},
          {uint64_t(x.ld), uint64_t(is_batch ? x.batch_stride : x.ld)}};
}

template <int Index = 0> void launch_warpgroups(Queue &queue, const WarpgroupProduct &product) {
  const auto &[op, schedule, tile, cluster] = product;
  if (tile == warpgroup_tiles[Index]) {
    const bool is_transposed =
        !op.c.is_by_columns() || (op.c.rows == 1 && op.c.transposed().is_by_columns());
    WarpgroupKernel<Index> kernel{{},       op,      is_transposed ? op.c.transposed() : op.c,
                                  schedule, cluster, is_transposed};
    if (!tile.is_sparse)
      kernel.maps[0] = queue.map_tensor(tensor_of(op.a, op.c.rows, op.depth, op.count, 64));
    kernel.maps[1] =
        queue.map_tensor(tensor_of(op.b, op.c.cols, op.depth, op.count, min(tile.cols, 64)));
    const Offset resident = max(1, queue.processors * tile.blocks_per_processor() / cluster);
    queue.launch(kernel, min(schedule.items(), resident) * cluster, cluster);
  } else if constexpr (Index + 1 < sizeof warpgroup_tiles / sizeof tile) {
    launch_warpgroups<Index + 1>(queue, product);
  }
}

} // namespace matmul_impl

inline void plan(Queue &queue, const WarpgroupProduct &product, Int * /*info*/) {
  matmul_impl::launch_warpgroups(queue, product);
}

MGPU_KERNEL_IN_PLACE(128x256, matmul_impl::WarpgroupKernel<0>)
MGPU_KERNEL_IN_PLACE(128x192, matmul_impl::WarpgroupKernel<1>)
MGPU_KERNEL_IN_PLACE(128x128, matmul_impl::WarpgroupKernel<2>)
MGPU_KERNEL_IN_PLACE(128x64, matmul_impl::WarpgroupKernel<3>)
MGPU_KERNEL_IN_PLACE(64x64, matmul_impl::WarpgroupKernel<4>)
MGPU_KERNEL_IN_PLACE(64x16, matmul_impl::WarpgroupKernel<5>)
MGPU_KERNEL_IN_PLACE(sparse_128x256, matmul_impl::WarpgroupKernel<6>)
MGPU_KERNEL_IN_PLACE(sparse_64x64, matmul_impl::WarpgroupKernel<7>)

} // namespace mgpu

// Hopper's product kernel. Its blocks are persistent. One thread feeds a pipeline by bulk copies,
// and runs ahead into the next tile while the warpgroups finish theirs.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/matmul/gpu/warpgroup_results.hpp"
#include "kernels/matmul/gpu/warpgroup_sums.hpp"
#include "kernels/matmul/gpu/warpgroups.hpp"

namespace mgpu {
namespace matmul_impl {

// An SM has 228 KiB, of which each block loses 1 KiB, and up to another to the swizzle's alignment.
constexpr int buffer_bytes_of(WarpgroupTile tile) {
  return (228 / tile.blocks_per_processor() - 3) << 10;
}

// How a block divides them between the pipeline, whose stages have b and then a, and the results.
struct WarpgroupBuffers {
  int a_bytes, stage_bytes, result_boxes, stages; // the first and the third are a warpgroup's

  constexpr WarpgroupBuffers(WarpgroupTile tile, const Matmul &op, int boxes)
      : a_bytes(tile.is_sparse ? CompressedTile{op.a.bytes()}.bytes() : box_bytes),
        stage_bytes(divide_up(tile.cols * slab_bytes + tile.rows / 64 * a_bytes, 1024) * 1024),
        result_boxes(boxes),
        stages(min((buffer_bytes_of(tile) - tile.rows / 64 * boxes * box_bytes) / stage_bytes,
                   Pipeline::most_stages)) {}
};

template <int Index> struct WarpgroupKernel {
  static constexpr WarpgroupTile tile = warpgroup_tiles[Index];
  static constexpr int rows = tile.rows, cols = tile.cols, groups = rows / 64,
                       b_bytes = cols * slab_bytes;
  static constexpr int buffer_bytes = buffer_bytes_of(tile);
  static constexpr bool is_sparse = tile.is_sparse;
  // Registers can only be handed over by a whole warpgroup.
  static constexpr bool moves_registers = groups == 2;

  TensorMap maps[3]; // of a, b and c. They come first, for MGPU_KERNEL_IN_PLACE.
  Matmul op;
  Output c; // by columns
  Schedule schedule;
  WarpgroupBuffers buffers;
  int cluster, is_transposed, stores_boxes;

  static constexpr BlockShape shape(Gpu) {
    return {128 * groups + (moves_registers ? 128 : 32),
            1024 + buffer_bytes + Pipeline::barrier_bytes, false, tile.blocks_per_processor()};
  }

  template <Gpu On> __device__ void run(const void *self) const {
    char *memory = static_cast<char *>(target::block_memory<shape(On).shared_bytes>());
    memory += -hopper::shared_address(memory) % 1024;
    const uint32_t start = hopper::shared_address(memory);
    Pipeline ring(start, start + buffer_bytes, buffers.stages, buffers.stage_bytes);
    const auto *const own_maps = static_cast<const TensorMap *>(self);
    const int thread = target::block_rank();
    // A broadcast tells the compiler that the warp agrees, so that it can use uniform registers.
    const int warp = int(target::broadcast(thread / 32, 0, 32));
    if (thread < buffers.stages)
      ring.init(thread, 4 * groups * cluster);
    if (thread == 128 * groups)
      for (int each = is_sparse; each < 2 + stores_boxes; ++each)
        hopper::prefetch_map(own_maps + each);
    if (cluster > 1)
      hopper::cluster_barrier();
    else
      target::block_barrier();
    hopper::await_earlier_kernels();
    if (warp >= 4 * groups) {
      if constexpr (moves_registers)
        hopper::yield_registers<40>();
      if (thread == 128 * groups)
        produce(ring, own_maps);
    } else {
      if constexpr (moves_registers)
        hopper::claim_registers<232>();
      consume(ring, memory, own_maps + 2, warp, thread % 128);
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
      visit(item, int(slabs_in(item.depth, op.a.format)));
    }
  }

  MGPU_EARLY_INLINE __device__ void produce(Pipeline &ring, const TensorMap *own_maps) const {
    const CompressedTile compressed{op.a.bytes()};
    const int a_bytes = is_sparse ? buffers.a_bytes : box_bytes, step = slab_depth(op.a.format);
    for_each_item([&](const Item &item, int slabs) MGPU_EARLY_INLINE {
#pragma nounroll
      for (int slab = 0, p = int(item.first); slab < slabs; ++slab, p += step, ring.advance()) {
        const auto copy = [&](int to, int side, const Factor &x, Unsigned line, bool to_both) {
          hopper::copy_box(ring.buffer() + to, own_maps + side, x.by_depth() ? p : int(line),
                           x.by_depth() ? int(line) : p, x.batch_stride ? int(item.problem) : 0,
                           ring.filled(), to_both);
        };
        ring.await_emptied();
        hopper::arrive_and_announce(ring.filled(), b_bytes + groups * a_bytes);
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
    for (int stage = 0; cluster > 1 && stage < buffers.stages; ++stage, ring.advance())
      ring.await_emptied();
  }

  MGPU_EARLY_INLINE __device__ void consume(Pipeline &ring, char *memory, const TensorMap *map_of_c,
                                            int warp, int thread) const {
    const int lane = thread % 32, group = warp / 4;
    const StageLayout layout = {memory, b_bytes + group * buffers.a_bytes, 0};
    char *const boxes = memory + buffer_bytes - (group + 1) * buffers.result_boxes * box_bytes;
    for_each_item([&](const Item &item, int slabs) MGPU_EARLY_INLINE {
      WarpgroupSums<cols, is_sparse> own;
      own.multiply(op, ring, layout, thread, slabs, [&](uint32_t barrier) {
        if (lane < cluster)
          hopper::arrive_in_block(barrier, lane);
      });
      if (stores_boxes)
        ByBoxes<cols>{op.c,  is_transposed != 0, map_of_c, boxes, buffers.result_boxes, group,
                      thread}
            .finish(own.sums(), item.output, item.row + 64 * group, item.col);
      else
        ByStrips<cols>::finish(own.sums(), c, is_transposed, item.output, item.row + 16 * warp,
                               item.col, lane, boxes + warp % 4 * ByStrips<cols>::strip_bytes);
    });
    if (thread == 0)
      hopper::await_stores();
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
    const Output c = is_transposed ? op.c.transposed() : op.c;
    const Int outputs = op.count * Int(schedule.parts());
    const Factor results = {c.data, c.col_stride, outputs > 1 ? c.batch_stride : 0, c.format,
                            Packing::by_depth};
    // A box must not reach into the next tile.
    const bool stores_boxes = c.is_from_sums_alone() && results.is_in_chunks(c.cols, c.rows) &&
                              (tile.cols >= 64 || op.c.cols <= tile.cols);
    // A sparse slab is short, so its pipeline needs all the stages that fit.
    const int boxes = tile.is_sparse && stores_boxes && is_16_bit(c.format) ? 1 : 2;
    WarpgroupKernel<Index> kernel{
        {}, op, c, schedule, {tile, op, boxes}, cluster, is_transposed, stores_boxes};
    if (!tile.is_sparse)
      kernel.maps[0] = queue.map_tensor(tensor_of(op.a, op.c.rows, op.depth, op.count, 64));
    kernel.maps[1] =
        queue.map_tensor(tensor_of(op.b, op.c.cols, op.depth, op.count, min(tile.cols, 64)));
    if (stores_boxes)
      kernel.maps[2] = queue.map_tensor(tensor_of(results, c.cols, c.rows, outputs, 64));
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

// The pattern of a product on a whole GPU. Beside the groups of by_rows.hpp, all blocks share a row
// of a that is very long, and mark its columns in a bitmap in workspace.
#pragma once

#include "kernels/operation/steps.hpp"
#include "kernels/sparse/algebra/product_pattern_group.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {
namespace algebra_impl {

struct SharedRows {
  static constexpr Offset least_length = 4096, most_rows = 256, most_bytes = 32 << 20;

  int capacity;
  Offset words; // of a bitmap
  int *count;
  Int *rows;
  uint32_t *bitmaps;

  __device__ int size() const { return min(*count, capacity); }
};

struct UnionWork : RowWork {
  static constexpr int per_lane = 64;
  static constexpr int lane_bytes = RowUnion<RowLanes>::overhead + 32 * sizeof(Unsigned);
  static constexpr int block_bytes = RowUnion<RowLanes>::overhead + 64;

  ProductColumns op;
  SharedRows shared;

  constexpr Int rows() const { return op.factors.rows(); }
  constexpr Offset length(Int row) const { return op.factors.left(row).count; }

  template <class Group> __device__ bool run(const Group &group, RowTask task) const {
    if constexpr (Group::is_largest)
      if (shared.capacity > 0 && length(task.row) >= shared.least_length && share(group, task.row))
        return true;
    RowUnion<Group> columns(group, op, task);
    const Offset products = columns.products();
    // A row with far more products than its neighbours would hold them up.
    const int most_of_lane = group.size() < target::wave_size() ? 32 : 1024;
    if constexpr (!Group::is_largest)
      return columns.by_hashing(products, products <= Offset(group.size()) * most_of_lane);
    else if (!columns.by_hashing(products, op.factors.cols() > 2 * columns.window()))
      columns.by_windows();
    return true;
  }

  template <class Group> __device__ bool share(const Group &group, Int row) const {
    const int slot = group.reduce(group.rank() == 0 ? target::fetch_add(shared.count, 1) : 0, plus);
    if (slot >= shared.capacity)
      return false;
    if (group.rank() == 0)
      shared.rows[slot] = row;
    for_each_index(group, 0, shared.words,
                   [&](Offset word) { shared.bitmaps[slot * shared.words + word] = 0; });
    return true;
  }
};

template <bool Marks> struct SharedRowsKernel {
  static constexpr int threads = Marks ? 256 : 1024;
  static constexpr int shared_bytes = threads * RowUnion<RowLanes>::overhead;
  ProductColumns op;
  SharedRows shared;

  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes}; }

  template <Gpu> __device__ void run() const {
    const RowBlock<threads> block{{}, target::block_memory<shared_bytes>(), shared_bytes};
    const int index = target::block_index(), blocks = target::block_count();
    for (int slot = Marks ? 0 : index; slot < shared.size(); slot += Marks ? 1 : blocks) {
      const RowUnion columns(block, op, {shared.rows[slot]});
      uint32_t *const bitmap = shared.bitmaps + slot * shared.words;
      if constexpr (Marks) {
        const Entries left = op.factors.left(shared.rows[slot]);
        // Each row starts at another block, since many have fewer parts than there are blocks.
        for (Offset i = Offset((index + 61 * slot) % blocks) * threads; i < left.count;
             i += Offset(blocks) * threads)
          columns.for_each_column({left.first + i, min<Offset>(threads, left.count - i)},
                                  [&](Int j) { target::set_bits(bitmap + j / 32, 1U << j % 32); });
      } else {
        columns.finish(columns.take_bits(bitmap, shared.words, 0, 0));
      }
    }
  }
};

} // namespace algebra_impl

MGPU_ROW_KERNELS(union, algebra_impl::UnionWork)
MGPU_KERNEL(mark, algebra_impl::SharedRowsKernel<true>)
MGPU_KERNEL(take, algebra_impl::SharedRowsKernel<false>)

inline void plan(Queue &queue, const ProductColumns &op, Int * /*info*/) {
  using namespace algebra_impl;
  const Factors &factors = op.factors;
  const Offset words = divide_up<Offset>(max<Int>(factors.cols(), 1), 32);
  const auto capacity =
      int(min(min(factors.a.entries / SharedRows::least_length, SharedRows::most_rows),
              SharedRows::most_bytes / 4 / words));
  const Workspace<int> count(queue, capacity > 0 ? 1 : 0);
  const Workspace<Int> rows(queue, capacity, Contents::any);
  const Workspace<uint32_t> bitmaps(queue, capacity * words, Contents::any);
  const SharedRows shared{capacity, words, count.data(), rows.data(), bitmaps.data()};
  const Offset products =
      factors.b.average_row() * (factors.block > 0 ? factors.block : factors.a.average_row());
  const ByRows<UnionWork> done(queue, {{}, op, shared},
                               lanes_for(queue, factors.rows(), products, 20), -1);
  queue.launch(SharedRowsKernel<true>{op, shared}, capacity > 0 ? 4 * queue.processors : 0);
  queue.launch(SharedRowsKernel<false>{op, shared}, min(capacity, queue.processors));
}

} // namespace mgpu

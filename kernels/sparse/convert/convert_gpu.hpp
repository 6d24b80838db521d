// Sparse conversions on a whole GPU. A stable radix sort orders the entries' indices by column and
// then by row, and a last kernel gathers the entries in that order.
#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/convert/convert_group.hpp"
#include "kernels/sparse/convert/radix_sort.hpp"
#include "kernels/sparse/pattern/wave_work.hpp"

namespace mgpu {
namespace convert_impl {

enum class ReorderStage : uint8_t { number, key_by_column, key_by_row, write, copy_back };

template <class T> struct ReorderKernel : LooseGridKernel {
  using Stage = ReorderStage;
  Reorder<T> op;
  Int *keys, *order;
  T *spare_values; // to sort in place, with `keys` for the columns
  Stage stage;

  __device__ Int index_of(Offset at, bool is_row) const {
    return Int(is_row == op.transposes() ? op.a.columns[at] : op.a.row_of(at));
  }

  template <Gpu> __device__ void run() const {
    const Int base = op.a.starts.base;
    for_each_index(LooseGrid(), 0, op.a.entries, [&](Offset i) {
      if (stage == Stage::number) {
        order[i] = Int(i);
      } else if (stage == Stage::write) {
        (op.starts ? op.columns : keys)[i] = index_of(order[i], false) + base;
        (op.starts ? op.values : spare_values)[i] = op.value(order[i]);
      } else if (stage == Stage::copy_back) {
        op.columns[i] = keys[i];
        op.values[i] = spare_values[i];
      } else {
        keys[i] = index_of(order[i], stage == Stage::key_by_row);
      }
    });
    if (stage == Stage::write && op.starts)
      for_each_index(LooseGrid(), 0, Offset(op.rows()) + 1, [&](Offset row) {
        op.starts[row] =
            Int(galloping_search(0, op.a.entries, [&](Offset i) { return keys[i] >= row; })) + base;
      });
  }
};

} // namespace convert_impl

template <ThreadGroup Group, class T>
__device__ Int compute_reference(const Group &group, const Reorder<T> &op) {
  return compute(group, op);
}

template <class T> void plan(Queue &queue, const Reorder<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, Reference<Reorder<T>>{op, op.rows()}, info);
  using enum convert_impl::ReorderStage;
  const Int entries = Int(op.a.entries);
  const Workspace<Int> keys(queue, entries), order(queue, entries);
  const auto launch = [&](auto stage, T *spare_values = nullptr) {
    queue.launch(
        convert_impl::ReorderKernel<T>{{}, op, keys.data(), order.data(), spare_values, stage},
        LooseGrid::blocks_for(max<Offset>(entries, Offset(op.rows()) + 1)));
  };
  launch(number);
  if (op.a.is_coo || !op.transposes()) { // a transposed CSR matrix has that order already
    launch(key_by_column);
    enqueue(queue,
            RadixSort{keys.data(), order.data(), entries, op.transposes() ? op.a.rows : op.a.cols});
  }
  launch(key_by_row);
  enqueue(queue, RadixSort{keys.data(), order.data(), entries, op.rows()});
  const Workspace<T> spare_values(queue, op.starts ? 0 : entries);
  launch(write, spare_values.data());
  if (!op.starts)
    launch(copy_back, spare_values.data());
}

MGPU_KERNEL(reference, GridKernel<Reference<Reorder<Scalar>>>)
MGPU_KERNEL(reorder, convert_impl::ReorderKernel<Scalar>)

} // namespace mgpu

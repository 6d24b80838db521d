#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/forms/blocks.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const FromBlocks<T> &op) {
  for_each_index(group, 0, op.rows() + 1, [&](Offset row) { op.write_start(row); });
  for_each_index(group, 0, op.blocks.rows, [&](Offset block_row) {
    const Entries row = op.blocks.row(block_row);
    for (Offset block = row.first; block < row.end(); ++block)
      for (Int i = 0; i < op.storage.order; ++i)
        for (Int j = 0; j < op.storage.order; ++j)
          op.write(op.corner_of(block, row), op.blocks.columns.narrow(block), i, j,
                   op.values[op.storage.place(block, i, j)]);
  });
  group.sync();
  return 0;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const FillBlocks<T> &op) {
  for_each_index(group, 0, op.elements(), [&](Offset at) { op.new_values[at] = T(0); });
  group.sync();
  for_each_index(group, 0, op.a.rows, [&](Offset row) {
    for (Offset at = op.a.starts[row], end = op.a.starts[row + 1]; at < end; ++at)
      if (T *const to = op.address(Int(row), op.a.columns.narrow(at)))
        *to = *to + op.values[at];
  });
  group.sync();
  return 0;
}

} // namespace mgpu

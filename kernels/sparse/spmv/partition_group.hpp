#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/spmv/partition.hpp"

namespace mgpu {

template <ThreadGroup Group> __device__ Int compute(const Group &group, const Partition &op) {
  Offset row = 0;
  for_each_index(group, 0, op.breadth(), [&](Offset i) {
    row = galloping_search(row, op.rows, [&](Offset later) {
      return later + op.starts[later] >= i * Partition::spacing;
    });
    op.counts[i] = Int(row);
  });
  group.sync();
  return 0;
}

} // namespace mgpu

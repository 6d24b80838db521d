#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/spmv/partition.hpp"

namespace mgpu {

template <class Group> __device__ void find_owners(const Group &group, const Partition &op) {
  Offset row = 0;
  for_each_index(group, 0, op.breadth(), [&](Offset chunk) {
    row = galloping_search(row, op.rows, [&](Offset later) {
      return op.starts[later + 1] > chunk * Partition::chunk_length;
    });
    op.owners[chunk] = Int(row);
  });
}

template <ThreadGroup Group> __device__ Int compute(const Group &group, const Partition &op) {
  find_owners(group, op);
  group.sync();
  return 0;
}

} // namespace mgpu

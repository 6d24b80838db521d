#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/sparse/spmv/partition_group.hpp"

namespace mgpu {

struct PartitionKernel : LooseGridKernel {
  Partition op;
  template <Gpu> __device__ void run() const { find_owners(LooseGrid(), op); }
};

MGPU_KERNEL(owners, PartitionKernel)

inline void plan(Queue &queue, const Partition &op, Int * /*info*/) {
  queue.launch(PartitionKernel{{}, op}, LooseGrid::blocks_for(op.breadth()));
}

} // namespace mgpu

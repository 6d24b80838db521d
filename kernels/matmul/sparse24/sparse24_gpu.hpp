#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/matmul/sparse24/sparse24_group.hpp"

namespace mgpu {
namespace matmul_impl {

struct Sparse24Kernel : LooseGridKernel {
  Sparse24 op;
  Int *info;

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    Int own = 0;
    for (Offset item = grid.rank(); item < op.items(); item += grid.size())
      own = first_info(own, process_item(op, item));
    own = grid.wave().reduce(own, first_info);
    if (own == 0 || grid.wave().rank() != 0)
      return;
    for (Int seen = 0; first_info(seen, own) != seen;)
      seen = target::compare_and_swap(info, seen, own);
  }
};

} // namespace matmul_impl

inline void plan(Queue &queue, const Sparse24 &op, Int *info) {
  const Workspace<Int> spare(queue, info ? 0 : 1);
  queue.launch(matmul_impl::Sparse24Kernel{{}, op, info ? info : spare.data()},
               LooseGrid::blocks_for(divide_up<Offset>(op.items(), 4)));
}

MGPU_KERNEL(items, matmul_impl::Sparse24Kernel)

} // namespace mgpu

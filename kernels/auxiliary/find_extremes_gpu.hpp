#pragma once

#include "kernels/auxiliary/find_extremes.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <class T> struct FindExtremesKernel : LooseGridKernel {
  FindExtremes<T> op;
  int blocks_each;

  template <Gpu> __device__ void run() const {
    const int teams = target::block_count() / blocks_each, rank = target::block_rank();
    const WorkSplit team{target::block_index() % blocks_each * LooseGrid::threads + rank,
                         blocks_each * LooseGrid::threads};
    for (Offset problem = target::block_index() / blocks_each; problem < op.count;
         problem += teams) {
      Band<const T> a = op.a;
      if (op.list)
        a.matrix.data = target::in_global_memory<const T>(op.list[problem]);
      for_each_element(team, a, [&](Offset i, Offset j) {
        if (op.is_extreme(by_parts(a.matrix(i, j))))
          *op.found = 1;
      });
    }
  }
};

template <class T> void plan(Queue &queue, const FindExtremes<T> &op, Int * /*info*/) {
  const Offset most = Offset(8) * queue.processors, teams = min(op.count, most);
  const Offset wanted = LooseGrid::blocks_for(Offset(op.a.rows()) * op.a.cols());
  const auto blocks_each = int(min(wanted, most / teams));
  queue.launch(FindExtremesKernel<T>{{}, op, blocks_each}, teams * blocks_each);
}

MGPU_KERNEL(elements, FindExtremesKernel<Scalar>)

} // namespace mgpu

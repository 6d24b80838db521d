#pragma once

#include "kernels/auxiliary/find_extremes.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <class T> struct FindExtremesKernel : LooseGridKernel {
  FindExtremes<T> op;

  template <Gpu> __device__ void run() const {
    for_each_element(LooseGrid(), op.a, [&](Offset i, Offset j) { op.at(i, j); });
  }
};

template <class T> void plan(Queue &queue, const FindExtremes<T> &op, Int * /*info*/) {
  const Offset blocks = LooseGrid::blocks_for(Offset(op.a.rows()) * op.a.cols());
  queue.launch(FindExtremesKernel<T>{{}, op}, min<Offset>(blocks, 8 * queue.processors));
}

MGPU_KERNEL(elements, FindExtremesKernel<Scalar>)

} // namespace mgpu

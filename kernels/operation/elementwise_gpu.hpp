// A whole-GPU kernel for an operation with a band `a`, and a member at(i, j) for each element.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <class Operation> struct ElementwiseKernel {
  Operation op;

  static constexpr BlockShape shape(Gpu) { return {LooseGrid::threads, 0}; }

  template <Gpu> __device__ void run() const {
    for_each_element(LooseGrid(), op.a, [&](Offset i, Offset j) { op.at(i, j); });
  }
};

template <IsElementwise Operation> void plan(Queue &queue, const Operation &op, Int * /*info*/) {
  const Offset blocks = LooseGrid::blocks_for(Offset(op.a.rows()) * op.a.cols());
  queue.launch(ElementwiseKernel<Operation>{op}, min<Offset>(blocks, 8 * queue.processors));
}

} // namespace mgpu

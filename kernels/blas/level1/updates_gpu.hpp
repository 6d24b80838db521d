// Updates of vectors on a whole GPU. No thread waits for another, so there are as many as fill it.
#pragma once

#include "kernels/blas/level1/updates_group.hpp"
#include "kernels/groups/grid.hpp"

namespace mgpu {

template <class Operation> struct UpdateKernel {
  Operation op;

  static constexpr BlockShape shape(Gpu) { return {LooseGrid::threads, 0}; }

  template <Gpu> __device__ void run() const { update(LooseGrid(), op); }
};

template <template <class> class Operation, class T>
  requires VectorUpdate<Operation<T>>
void plan(Queue &queue, const Operation<T> &op, Int * /*info*/) {
  queue.launch(UpdateKernel<Operation<T>>{op},
               LooseGrid::blocks_for(divide_up<Offset>(op.breadth(), 4)));
}

MGPU_KERNEL(axpy, UpdateKernel<Axpy<Scalar>>)
MGPU_KERNEL(scal, UpdateKernel<Scal<Scalar>>)
MGPU_KERNEL(copy, UpdateKernel<Copy<Scalar>>)
MGPU_KERNEL(swap, UpdateKernel<Swap<Scalar>>)
MGPU_KERNEL(rot, UpdateKernel<Rot<Scalar>>)

} // namespace mgpu

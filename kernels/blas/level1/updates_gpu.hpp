// axpy, axpby, scal, copy, swap and rot on a whole GPU, as grid-stride loops.
#pragma once

#include "kernels/blas/level1/updates_group.hpp"
#include "kernels/groups/grid.hpp"

namespace mgpu {
namespace level1_impl {

template <class Operation> struct UpdateKernel {
  Operation op;

  static constexpr BlockShape shape(Gpu) { return {LooseGrid::threads, 0}; }

  template <Gpu> __device__ void run() const { update(LooseGrid(), op); }
};

} // namespace level1_impl

template <template <class> class Operation, class T>
  requires level1_impl::VectorUpdate<Operation<T>>
void plan(Queue &queue, const Operation<T> &op, Int * /*info*/) {
  queue.launch(level1_impl::UpdateKernel<Operation<T>>{op},
               LooseGrid::blocks_for(divide_up<Offset>(op.breadth(), 4)));
}

MGPU_KERNEL(axpy, level1_impl::UpdateKernel<Axpy<Scalar>>)
MGPU_KERNEL(axpby, level1_impl::UpdateKernel<Axpby<Scalar>>)
MGPU_KERNEL(scal, level1_impl::UpdateKernel<Scal<Scalar>>)
MGPU_KERNEL(copy, level1_impl::UpdateKernel<Copy<Scalar>>)
MGPU_KERNEL(swap, level1_impl::UpdateKernel<Swap<Scalar>>)
MGPU_KERNEL(rot, level1_impl::UpdateKernel<Rot<Scalar>>)

} // namespace mgpu

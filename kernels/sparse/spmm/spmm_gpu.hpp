#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/sparse/pattern/wave_work.hpp"
#include "kernels/sparse/spmm/spmm_group.hpp"

namespace mgpu {

template <class T> struct SpmmGatherKernel : LooseGridKernel {
  Spmm<T> op;
  template <Gpu> __device__ void run() const { gather(LooseGrid(), op); }
};

template <class T> struct SpmmScaleKernel : LooseGridKernel {
  Spmm<T> op;
  template <Gpu> __device__ void run() const { scale_y(LooseGrid(), op); }
};

template <class T> struct SpmmScatterKernel : LooseGridKernel {
  Spmm<T> op;
  template <Gpu> __device__ void run() const { scatter(LooseGrid(), op); }
};

template <ThreadGroup Group, class T>
__device__ Int compute_reference(Group group, const Spmm<T> &op) {
  group.reference = true;
  return compute(group, op);
}

template <class T> void plan(Queue &queue, const Spmm<T> &op, Int *info) {
  const Offset outputs = Offset(op.y.rows) * op.y.cols;
  if (queue.reference)
    return launch_as_grid(queue, Reference<Spmm<T>>{op, outputs}, info);
  const int wave_size = traits_of(queue.gpu).wave_size;
  if (op.gathers()) {
    const int lanes = splits_rows(op) ? lanes_per_row(op.a.pattern, wave_size) : 1;
    return queue.launch(SpmmGatherKernel<T>{{}, op}, LooseGrid::blocks_for(outputs * lanes));
  }
  if (op.beta != T(1))
    queue.launch(SpmmScaleKernel<T>{{}, op}, LooseGrid::blocks_for(outputs));
  const Offset runs = divide_up<Offset>(op.a.pattern.entries, scattered_run) * op.y.cols;
  if (op.has_product())
    queue.launch(SpmmScatterKernel<T>{{}, op}, LooseGrid::blocks_for(runs * wave_size));
}

MGPU_KERNEL(reference, GridKernel<Reference<Spmm<Scalar>>>)
MGPU_KERNEL(gather, SpmmGatherKernel<Scalar>)
MGPU_KERNEL(scale, SpmmScaleKernel<Scalar>)
MGPU_KERNEL(scatter, SpmmScatterKernel<Scalar>)

} // namespace mgpu

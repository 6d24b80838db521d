#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/sparse/pattern/wave_work.hpp"
#include "kernels/sparse/spmm/spmm_group.hpp"

namespace mgpu {
namespace spmm_impl {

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

} // namespace spmm_impl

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
    const int lanes =
        spmm_impl::splits_rows(op) ? sparse_impl::lanes_per_row(op.a.pattern, wave_size) : 1;
    return queue.launch(spmm_impl::SpmmGatherKernel<T>{{}, op},
                        LooseGrid::blocks_for(outputs * lanes));
  }
  if (op.beta != T(1))
    queue.launch(spmm_impl::SpmmScaleKernel<T>{{}, op}, LooseGrid::blocks_for(outputs));
  const Offset runs = divide_up<Offset>(op.a.pattern.entries, spmm_impl::scattered_run) * op.y.cols;
  if (op.has_product())
    queue.launch(spmm_impl::SpmmScatterKernel<T>{{}, op}, LooseGrid::blocks_for(runs * wave_size));
}

MGPU_KERNEL(reference, GridKernel<Reference<Spmm<Scalar>>>)
MGPU_KERNEL(gather, spmm_impl::SpmmGatherKernel<Scalar>)
MGPU_KERNEL(scale, spmm_impl::SpmmScaleKernel<Scalar>)
MGPU_KERNEL(scatter, spmm_impl::SpmmScatterKernel<Scalar>)

} // namespace mgpu

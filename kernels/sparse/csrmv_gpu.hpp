// The CSR product on a whole GPU, with no analysis of the matrix.
#pragma once

#include "kernels/grid_kernel.hpp"
#include "kernels/sparse/csrmv_reference.hpp"

namespace mgpu {

template <class T> struct CsrKernel {
  static constexpr int threads = 256;
  Csrmv<T> op;
  int lanes;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  __device__ RowShare share() const {
    return {Offset(target::block_index()) * threads + target::block_rank(),
            Offset(target::block_count()) * threads, lanes};
  }
};

template <class T> struct CsrGatherKernel : CsrKernel<T> {
  template <Gpu On> __device__ void run() const {
    constexpr int wave_size = traits_of(On).wave_size;
    gather_rows(Wave(target::block_rank() % wave_size, wave_size), this->op, this->share());
  }
};

template <class T> struct CsrScaleKernel : CsrKernel<T> {
  template <Gpu> __device__ void run() const {
    scale_y(this->op, this->share().rank, this->share().threads);
  }
};

template <class T> struct CsrScatterKernel : CsrKernel<T> {
  template <Gpu> __device__ void run() const { scatter_rows<false>(this->op, this->share()); }
};

template <class T> void plan(Queue &queue, const Csrmv<T> &op, Int *info) {
  if (queue.plain)
    return launch_as_grid(queue, Plainly<Csrmv<T>>{op, op.y_length()}, info);
  const CsrKernel<T> arguments{op, lanes_per_row(op.a, traits_of(queue.gpu).wave_size)};
  const auto blocks = [](Offset threads) { // an AMD launch has under 2^32 threads
    return divide_up<Offset>(min<Offset>(threads, INT32_MAX), CsrKernel<T>::threads);
  };
  const Offset row_blocks = blocks(Offset(op.a.rows) * arguments.lanes);
  if (op.gathers())
    return queue.launch(CsrGatherKernel<T>{arguments}, row_blocks);
  if (op.beta != T(1))
    queue.launch(CsrScaleKernel<T>{arguments}, blocks(op.y_length()));
  if (op.a.entries > 0)
    queue.launch(CsrScatterKernel<T>{arguments}, row_blocks);
}

MGPU_KERNEL(reference, GridKernel<Plainly<Csrmv<Scalar>>>)
MGPU_KERNEL(gather, CsrGatherKernel<Scalar>)
MGPU_KERNEL(scale, CsrScaleKernel<Scalar>)
MGPU_KERNEL(scatter, CsrScatterKernel<Scalar>)

} // namespace mgpu

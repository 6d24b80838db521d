// A whole-GPU kernel for an operation with a band `a`, and a member at(i, j) for each element.
#pragma once

#include "kernels/grid.hpp"
#include "kernels/loops.hpp"

namespace mgpu {

template <class Operation> struct ElementwiseKernel {
  static constexpr int threads = 256;
  Operation op;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  __device__ int rank() const { return target::block_index() * threads + target::block_rank(); }
  __device__ int size() const { return target::block_count() * threads; }

  template <Gpu> __device__ void run() const {
    for_each_element(*this, op.a, [&](Offset i, Offset j) { op.at(i, j); });
  }
};

template <class Operation>
  requires requires { &Operation::at; }
void plan(Queue &queue, const Operation &op, Int * /*info*/) {
  using Kernel = ElementwiseKernel<Operation>;
  const Offset blocks = divide_up<Offset>(Offset(op.a.rows()) * op.a.cols(), Kernel::threads);
  queue.launch(Kernel{op}, min<Offset>(blocks, 8 * queue.processors));
}

} // namespace mgpu

// gemm by one GPU thread, for link-time sizes that fit its registers. It adds in the same order as
// gemm_thread.hpp, and so gives the same bits.
#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu {
namespace gemm_impl {

// C's accumulators stay in registers, while A, B and the old C pass through a few columns at a
// time.
template <class T> __device__ void multiply_in_registers(const Gemm<T> &op) {
  constexpr int order = register_order<T>, slice = max<int>(2, 16 / sizeof(T));
  using Columns = RegisterMatrix<T, order, slice>;
  RegisterMatrix<T, order, order> sum = {};
#pragma unroll
  for (int first = 0; first < order; first += slice) {
    const Int depth = min(slice, op.a.cols - first);
    if (depth <= 0 || op.alpha == T(0))
      break;
    Columns a;
    RegisterMatrix<T, slice, order> b;
    a.load(op.a.block(0, first, op.a.rows, depth));
    b.load(op.b.block(first, 0, depth, op.b.cols));
#pragma unroll
    for (int p = 0; p < slice; ++p)
      if (p < depth)
        sum.for_each([&](int i, int j) {
          sum.at[i][j] = multiply_add(a.at[i][p], b.at[p][j], sum.at[i][j]);
        });
  }
#pragma unroll
  for (int first = 0; first < order; first += slice) {
    if (first >= op.c.cols)
      break;
    const Matrix<T> columns = op.c.block(0, first, op.c.rows, min(slice, op.c.cols - first));
    Columns c = {};
    if (op.beta != T(0))
      c.load(columns);
    c.for_each([&](int i, int j) {
      c.at[i][j] = scale_and_add(op.beta, c.at[i][j], op.alpha * sum.at[i][first + j]);
    });
    c.store(columns);
  }
}

} // namespace gemm_impl

template <class T> __device__ Int compute(const Thread & /*thread*/, const RegisterGemm<T> &small) {
  if constexpr (register_order<T> > 0)
    if (!small.op.changes_nothing())
      gemm_impl::multiply_in_registers(small.op);
  return 0;
}

} // namespace mgpu

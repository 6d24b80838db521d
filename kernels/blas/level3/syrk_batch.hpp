// Batched rank-k updates: a thread for each element of tiny ones, and else gemm's kernels.
#pragma once

#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/level3/syrk_group.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Batch<Syrk<T>> &batch, Int *infos) {
  const Syrk<T> &op = batch.model;
  const Int n = op.c.rows();
  if (n == 0 || (op.depth() == 0 && op.beta == T(1)))
    return;
  if (n <= (op.depth() * sizeof(T) < 256 ? 6 : 4))
    return plan(queue, batch.with(SyrkDiagonal<T>{op, unbounded}), infos);
  const bool is_hermitian = is_complex<T> && op.symmetry == Symmetry::hermitian;
  const bool by_waves = n <= (op.depth() <= 96 ? TrapezoidByWaves<T>::largest_order : 48);
  const auto make_diagonal_real = [&] {
    const Syrk<T> nothing_added{T(0), op.a, op.b, T(1), op.c, op.symmetry};
    if (is_hermitian && !by_waves)
      plan(queue, batch.with(SyrkDiagonal<T>{nothing_added, 1}), infos);
  };
  if (op.beta != T(0)) // a NaN in an imaginary part must not reach the real part
    make_diagonal_real();
  for (int which = 0; which < op.terms(); ++which) {
    const TrapezoidGemm<T> product{op.term(which, {0, n}, {0, n}),
                                   op.c.is_lower() ? Half::lower : Half::upper};
    if (by_waves)
      enqueue(queue, batch.with(TrapezoidByWaves<T>{product, is_hermitian}));
    else
      enqueue(queue, batch.with(product));
  }
  make_diagonal_real();
}

MGPU_KERNEL(elements, ProblemGroupKernel<SyrkDiagonal<Scalar>>)

} // namespace mgpu

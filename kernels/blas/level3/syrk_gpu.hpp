// A rank-k update on a whole GPU: one launch of gemm's kernels for each term.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/level3/syrk_group.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Syrk<T> &op, Int *info) {
  if (op.c.empty() || (op.depth() == 0 && op.beta == T(1)))
    return;
  if (queue.reference)
    return enqueue(queue, SyrkDiagonal<T>{op, unbounded}, info);
  const auto make_diagonal_real = [&] {
    if constexpr (is_complex<T>)
      if (op.symmetry == Symmetry::hermitian)
        enqueue(queue,
                Laset<Real<T>>{whole(as_matrix(imaginary_parts(op.c.matrix.diagonal()))), 0, 0});
  };
  if (op.beta != T(0)) // a NaN in an imaginary part must not reach the real part
    make_diagonal_real();
  const Span all{0, op.c.rows()};
  for (int which = 0; which < op.terms(); ++which)
    enqueue(queue, TrapezoidGemm<T>{op.term(which, all, all),
                                    op.c.is_lower() ? Half::lower : Half::upper});
  make_diagonal_real();
}

MGPU_KERNEL(reference, GridKernel<SyrkDiagonal<Scalar>>)

} // namespace mgpu

// symm on a whole GPU. Small blocks on the diagonal are copied out in full, for symm_tiles.hpp.
#pragma once

#include "kernels/blas/level2/gemv.hpp"
#include "kernels/blas/level3/symm_group.hpp"
#include "kernels/blas/level3/symm_tiles.hpp"
#include "kernels/operation/elementwise_gpu.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace level3_impl {

// Copies the diagonal blocks of a symmetric matrix in full. `a` has one block's rows and all
// columns, and each block starts at its own row, so that a square view with a's strides has them
// all.
template <class T> struct Mirror {
  Band<T> a;
  Band<const T> half;
  Symmetry symmetry;

  constexpr Offset top(Offset j) const { return j & -Offset(SymmTiles<T>::block); }
  constexpr T &place(Offset i, Offset j) const { return a.matrix(top(j) + i, j); }
  constexpr T value(Offset i, Offset j) const {
    return mirrored_value(half, symmetry, min<Offset>(top(j) + i, half.rows() - 1), j);
  }
};

} // namespace level3_impl

template <class T> void plan(Queue &queue, const Symm<T> &op, Int *info) {
  if (op.changes_nothing())
    return;
  if (queue.reference || op.alpha == T(0))
    return launch_as_grid(queue, Reference<Symm<T>>{op, op.breadth()}, info);
  // symv reads each element once for each column. gemm reads it twice, and floats more slowly.
  if (op.c.cols <= (sizeof(Real<T>) == 4 ? 2 : 1) && op.c.rows >= 256 * op.c.cols) {
    for (Int j = 0; j < op.c.cols; ++j)
      enqueue(queue, Gemv<T>{op.alpha, op.a, op.symmetry, op.b.column(j), op.beta, op.c.column(j)});
    return;
  }
  constexpr Int block = SymmTiles<T>::block;
  const Int n = op.c.rows;
  const Workspace<T> copy(queue, size_t(block + 1) * n + block, Contents::any);
  launch_elementwise(
      queue,
      level3_impl::Mirror<T>{whole(Matrix<T>{copy.data(), block, n, 1, block}), op.a, op.symmetry},
      false, true);
  const Matrix<const T> diagonal{copy.data(), n, n, 1, block};
  if (n <= block) // gemm has kernels for a small depth
    return enqueue(queue, Gemm<T>{op.alpha, diagonal, op.b, op.beta, op.c});
  const Matrix<const T> lower = op.a.is_lower() ? op.a.matrix : mirrored(op.a.matrix, op.symmetry);
  enqueue(
      queue,
      SymmTiles<T>{{op.alpha, lower, op.b, op.beta, op.c}, diagonal, mirrored(lower, op.symmetry)});
}

MGPU_KERNEL(reference, GridKernel<Reference<Symm<Scalar>>>)
MGPU_KERNEL(mirror, ElementwiseKernel<level3_impl::Mirror<Scalar>>)

} // namespace mgpu

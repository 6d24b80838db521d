// symm on a whole GPU. Large blocks on the diagonal are copied out in full, so that gemm does all.
#pragma once

#include "kernels/blas/level2/gemv.hpp"
#include "kernels/blas/level3/halves.hpp"
#include "kernels/blas/level3/symm_group.hpp"
#include "kernels/operation/elementwise_gpu.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace level3_impl {

template <class T> struct Mirror {
  Band<T> a;
  Band<const T> half;
  Symmetry symmetry;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const { return mirrored_value(half, symmetry, i, j); }
};

// The products with all of a but its diagonal blocks.
template <class T> void add_rectangles(Queue &queue, const Symm<T> &op, Halves halves) {
  const Matrix<const T> lower = op.a.is_lower() ? op.a.matrix : mirrored(op.a.matrix, op.symmetry);
  for (Int boundary = halves.block; boundary < op.c.rows; boundary += halves.block) {
    const Span early = halves.before(boundary), late = halves.after(boundary);
    const Matrix<const T> rectangle = block_of(lower, late, early);
    enqueue(queue, Gemm<T>{op.alpha, rectangle, rows_of(op.b, early), T(1), rows_of(op.c, late)});
    enqueue(queue, Gemm<T>{op.alpha, mirrored(rectangle, op.symmetry), rows_of(op.b, late), T(1),
                           rows_of(op.c, early)});
  }
}

} // namespace level3_impl

template <class T> void plan(Queue &queue, const Symm<T> &op, Int *info) {
  if (op.changes_nothing())
    return;
  if (queue.reference || op.alpha == T(0))
    return launch_as_grid(queue, Reference<Symm<T>>{op, op.breadth()}, info);
  if (op.c.cols <= 4 && op.c.rows >= 256 * op.c.cols) { // symv reads each element once, gemm twice
    for (Int j = 0; j < op.c.cols; ++j)
      enqueue(queue, Gemv<T>{op.alpha, op.a, op.symmetry, op.b.column(j), op.beta, op.c.column(j)});
    return;
  }
  const Halves halves{op.c.rows, queue.large_order<T>()};
  const Int spacing = divide_up(min(halves.order, halves.block), 32) * 32;
  const Workspace<T> memory(queue, size_t(spacing) * spacing, Contents::any);
  for (Int start = 0; start < halves.order; start += halves.block) {
    const Span own = halves.diagonal(start);
    const Matrix<T> full{memory.data(), own.count, own.count, 1, spacing};
    const Band<const T> half = op.a.square(own.first, own.count);
    launch_elementwise(queue, level3_impl::Mirror<T>{whole(full), half, op.symmetry}, false, true);
    enqueue(queue, Gemm<T>{op.alpha, full, rows_of(op.b, own), op.beta, rows_of(op.c, own)});
  }
  level3_impl::add_rectangles(queue, op, halves);
}

MGPU_KERNEL(reference, GridKernel<Reference<Symm<Scalar>>>)
MGPU_KERNEL(mirror, ElementwiseKernel<level3_impl::Mirror<Scalar>>)

} // namespace mgpu

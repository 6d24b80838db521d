// symm on a whole GPU. Blocks on the diagonal are copied out in full, so that gemm does all.
#pragma once

#include "kernels/blas/gemm/gemm_piecewise.hpp"
#include "kernels/blas/level2/gemv.hpp"
#include "kernels/blas/level3/halves.hpp"
#include "kernels/blas/level3/symm_group.hpp"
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

  constexpr Offset top(Offset j) const { return j - Unsigned(j) % Unsigned(a.rows()); }
  constexpr T &place(Offset i, Offset j) const { return a.matrix(top(j) + i, j); }
  constexpr T value(Offset i, Offset j) const {
    return mirrored_value(half, symmetry, min<Offset>(top(j) + i, half.rows() - 1), j);
  }
};

template <class T> constexpr Matrix<const T> lower_view(const Symm<T> &op) {
  return op.a.is_lower() ? op.a.matrix : mirrored(op.a.matrix, op.symmetry);
}

// Copies diagonal blocks of the given order, and returns the square view of them.
template <class T>
Matrix<const T> copy_blocks(Queue &queue, const Symm<T> &op, Int block, Int spacing, T *memory) {
  const Int n = op.c.rows;
  launch_elementwise(queue,
                     Mirror<T>{whole(Matrix<T>{memory, block, n, 1, spacing}), op.a, op.symmetry},
                     false, true);
  return {memory, n, n, 1, spacing};
}

template <class T> void multiply_by_copy(Queue &queue, const Symm<T> &op) {
  const Int n = op.c.rows, spacing = divide_up(n, 32) * 32;
  const Workspace<T> memory(queue, size_t(spacing) * n, Contents::any);
  enqueue(queue, Gemm<T>{op.alpha, copy_blocks(queue, op, n, spacing, memory.data()), op.b, op.beta,
                         op.c});
}

// With few columns the time is that of reading a, so only small blocks are copied.
template <class T> void multiply_piecewise(Queue &queue, const Symm<T> &op) {
  constexpr Int multiple = PiecewiseGemm<T>::block_multiple;
  const Int n = op.c.rows, pieces = op.c.cols <= 32 ? 32 : 16;
  const Int block = divide_up(n, pieces * multiple) * multiple;
  const Workspace<T> memory(queue, size_t(block + 1) * n, Contents::any);
  enqueue(queue, PiecewiseGemm<T>{{op.alpha, lower_view(op), op.b, op.beta, op.c},
                                  copy_blocks(queue, op, block, block, memory.data()),
                                  mirrored(lower_view(op), op.symmetry),
                                  block});
}

// The products with all of a but its diagonal blocks.
template <class T> void add_rectangles(Queue &queue, const Symm<T> &op, Halves halves) {
  const Matrix<const T> lower = lower_view(op);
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
  // Larger pieces would need more workspace than a GPU keeps between calls.
  const Int large = queue.large_order<T>();
  const Int times_large = op.c.cols > 64 ? 1 : 2;
  const Halves halves{op.c.rows, large * (is_complex<T> && op.c.cols <= 16 ? 4 : times_large)};
  for (Int start = 0; start < halves.order; start += halves.block) {
    const Span own = halves.diagonal(start);
    Symm<T> square = op;
    square.a = op.a.square(own.first, own.count);
    square.b = rows_of(op.b, own);
    square.c = rows_of(op.c, own);
    if (own.count > large)
      level3_impl::multiply_piecewise(queue, square);
    else
      level3_impl::multiply_by_copy(queue, square);
  }
  level3_impl::add_rectangles(queue, op, halves);
}

MGPU_KERNEL(reference, GridKernel<Reference<Symm<Scalar>>>)
MGPU_KERNEL(mirror, ElementwiseKernel<level3_impl::Mirror<Scalar>>)

} // namespace mgpu

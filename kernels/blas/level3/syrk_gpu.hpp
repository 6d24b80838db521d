// A rank-k update on a whole GPU: gemm's kernels on a triangle.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/level3/syrk_group.hpp"
#include "kernels/operation/elementwise_gpu.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace level3_impl {

// a = [first, factor * second, first]. Its first and its last two thirds are the operands of one
// product that has both terms of a syr2k, and so passes over c once.
template <class T> struct JoinTerms {
  Band<T> a;
  Matrix<const T> first, second;
  T factor;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const {
    const Int k = first.cols;
    const bool is_second = k <= j && j < 2 * k;
    const T x = first.as_read(by_parts(
        *(is_second ? second.address(i, j - k) : first.address(i, j < k ? j : j - 2 * k))));
    return select(is_second, factor * x, x);
  }
};

} // namespace level3_impl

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
  const Half half = op.c.is_lower() ? Half::lower : Half::upper;
  const Int n = op.c.rows(), k = op.depth();
  const Offset spacing = divide_up<Offset>(n, 32) * 32, joined_size = 3 * spacing * k;
  if (op.twice && 0 < k && k <= n && joined_size <= 2 * Offset(queue.cached_elements<T>())) {
    const Workspace<T> memory(queue, joined_size, Contents::any);
    const Matrix<T> joined{memory.data(), n, 3 * k, 1, spacing};
    const T factor = op.term(1, all, all).alpha;
    launch_elementwise(queue, level3_impl::JoinTerms<T>{whole(joined), op.a, op.b, factor}, false,
                       op.a.row_stride != 1);
    enqueue(queue, TrapezoidGemm<T>{{T(1), joined.block(0, 0, n, 2 * k),
                                     mirrored(joined.block(0, k, n, 2 * k), op.symmetry), op.beta,
                                     op.c.matrix},
                                    half});
  } else {
    for (int which = 0; which < op.terms(); ++which)
      enqueue(queue, TrapezoidGemm<T>{op.term(which, all, all), half});
  }
  make_diagonal_real();
}

MGPU_KERNEL(reference, GridKernel<SyrkDiagonal<Scalar>>)
MGPU_KERNEL(join, ElementwiseKernel<level3_impl::JoinTerms<Scalar>>)

} // namespace mgpu

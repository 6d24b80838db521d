// Cholesky's factorisation on a whole GPU: right-looking, in wide panels that take one launch each.
#pragma once

#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/lapack/banded/narrow_band.hpp"
#include "kernels/lapack/cholesky/cholesky_group.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

namespace cholesky_impl {

// Returns the factored panel. In a band its lower corner has no storage, so it is factored in a
// copy.
template <class T>
Matrix<T> factor_panel(StepsOfQueue &then, Band<T> panel, Int info_offset, T *workspace,
                       const Int *outer_condition) {
  if (!workspace) {
    then(TriangleTiles<T>::cholesky(panel.matrix, info_offset));
    return panel.matrix;
  }
  const Matrix<T> copy{workspace, panel.rows(), panel.cols(), 1, divide_up(panel.rows(), 4) * 4};
  // A panel with a bad pivot is copied back too. Those after it go there and back unchanged.
  const auto despite_info = [&](auto step) {
    const Int *const condition = then.queue.skip_if;
    then.queue.skip_if = outer_condition;
    enqueue(then.queue, step);
    then.queue.skip_if = condition;
  };
  despite_info(Laset<T>{whole(copy), T(0), T(0)});
  despite_info(Lacpy<T>{panel, copy});
  then(TriangleTiles<T>::cholesky(copy, info_offset));
  despite_info(Lacpy<T>{panel.with(copy), panel.matrix});
  return copy;
}

// c -= factored * adjoint(factored), in the lower triangle. LAPACKE's band by rows has no stride of
// 1, which gemm needs, so its product goes through workspace.
template <class T> void subtract_square(StepsOfQueue &then, Matrix<T> factored, Matrix<T> c) {
  if (c.row_stride == 1 || c.col_stride == 1)
    return then(
        TrapezoidGemm<T>{subtract_product<T>(factored, factored.adjoint(), c), Half::lower});
  const Workspace<T> memory(then.queue, size_t(c.rows) * c.cols, Contents::any);
  const Matrix<T> product{memory.data(), c.rows, c.cols, 1, c.rows};
  then(TrapezoidGemm<T>{{T(-1), factored, factored.adjoint(), T(0), product}, Half::lower});
  then(Lacpy<T>{lower_triangle(product), c, true});
}

} // namespace cholesky_impl

template <class T> void plan(Queue &queue, const Potrf<T> &op, Int *info) {
  const Band<T> l = op.a.as_lower();
  const Int n = l.rows(), width = queue.large_order<T>();
  const bool is_banded = !l.is_full_triangle();
  if (queue.reference || l.empty())
    return enqueue(queue, Potf2<T>{l, op.info_offset}, info);
  if (l.below < NarrowPbtrf<T>::widest)
    return enqueue(queue, NarrowPbtrf<T>{l, op.info_offset}, info);
  const Int of_band = min(n, min<Int>(width, 256));
  const Workspace<T> copy(queue, is_banded ? size_t(of_band + min(l.below, n) + 3) * of_band : 0,
                          Contents::any);
  const Int *const outer_condition = queue.skip_if;
  StepsOfQueue then{queue, info};
  for (Int first = 0, count = 0; first < n; first += count) {
    count = is_banded ? min(of_band, n - first) : n - first <= 2 * width ? n - first : width;
    const Int next = first + count, rest = min(l.below, n - next);
    const Matrix<T> factored =
        cholesky_impl::factor_panel(then, l.with(l.matrix.block(first, first, count + rest, count)),
                                    op.info_offset + first, copy.data(), outer_condition)
            .block(count, 0, rest, count);
    cholesky_impl::subtract_square(then, factored, l.matrix.block(next, next, rest, rest));
  }
  queue.skip_if = outer_condition;
}

MGPU_KERNEL(reference, GridKernel<Potf2<Scalar>>)

} // namespace mgpu

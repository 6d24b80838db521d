// Panels reduce the matrix until the rest fits shared memory.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/level2/gemv.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/reduction/panel.hpp"
#include "kernels/lapack/reduction/resident.hpp"

namespace mgpu {
namespace reduction_impl {

// By the rows of the whole matrix.
template <class T> struct Panels {
  Workspace<T> memory;
  Matrix<T> sides[2];
  T *x, *stored_product, *products;

  Panels(Queue &queue, Matrix<T> a)
      : memory(queue, aligned_pitch(a.rows) * (2 * panel_columns + 2) + panel_columns,
               Contents::any) {
    const Matrix<T> all{memory.data(), a.rows, 2 * panel_columns + 2, 1, aligned_pitch(a.rows)};
    for (int side = 0; side < 2; ++side)
      sides[side] = all.block(0, side * panel_columns, a.rows, panel_columns);
    x = all.address(0, 2 * panel_columns);
    stored_product = x + all.col_stride;
    products = stored_product + all.col_stride;
    enqueue(queue,
            Lacpy<T>{whole(as_matrix(a.column(0))), all.block(0, 2 * panel_columns, a.rows, 1)});
  }

  Matrix<T> part(int side, Int first, Int cols) const {
    return sides[side].block(first, 0, sides[side].rows - first, cols);
  }

  // The reflector of x, and its product with `stored`.
  void reflect(Queue &queue, Int first, Matrix<T> own, T *tau, Real<T> *beta, Band<const T> stored,
               Symmetry symmetry) const {
    queue.launch(ReflectKernel<T>{x + first, own, products, tau, beta}, own.cols + 1);
    enqueue(queue, Gemv<T>{T(1),
                           stored,
                           symmetry,
                           own.column(own.cols),
                           T(0),
                           {stored_product, stored.rows(), 1}});
  }
};

template <class T>
void reduce_panel(Queue &queue, const Tridiagonalise<T> &op, const Panels<T> &panels, Int first,
                  Int count) {
  for (Int j = 0; j < count; ++j) {
    const Tridiagonalise<T> step = op.from(first + j);
    const Int next = first + j + 1;
    const Matrix<T> left = panels.part(0, next, 2 * j), right = panels.part(1, next, 2 * j);
    panels.reflect(queue, next, left, step.taus.data, step.off_diagonal.data,
                   lower_triangle(op.from(next).a), Symmetry::hermitian);
    queue.launch(
        CorrectTridiagonalKernel<T>{
            {}, step, left, right, panels.stored_product, panels.products, panels.x + next},
        divide_up(left.rows, CorrectKernel<T>::rows));
  }
  const Int next = first + count;
  enqueue(queue, TrapezoidGemm<T>{subtract_product<T>(panels.part(0, next, 2 * count),
                                                      panels.part(1, next, 2 * count).adjoint(),
                                                      op.from(next).a),
                                  Half::lower});
}

template <class T>
void reduce_panel(Queue &queue, const Bidiagonalise<T> &op, const Panels<T> &panels, Int first,
                  Int count) {
  const Int n = op.a.rows;
  for (Int done = 0; done < 2 * count; ++done) {
    const Int step = 2 * first + done, top = (step + 1) / 2, first_line = step / 2 + 1;
    const auto side = int(step % 2);
    const Matrix<T> rest =
        (side == 0 ? op.a : op.a.transposed()).block(top, first_line, n - top, n - first_line);
    const Matrix<T> own = panels.part(side, top, done),
                    other = panels.part(1 - side, first_line, done);
    panels.reflect(queue, top, own, op.taus + step, op.elements + step, whole(rest.adjoint()),
                   Symmetry::none);
    queue.launch(CorrectBidiagonalKernel<T>{{},
                                            rest,
                                            own,
                                            other,
                                            panels.stored_product,
                                            panels.products,
                                            op.taus + step,
                                            op.line(step),
                                            panels.x + first_line},
                 divide_up(other.rows, CorrectKernel<T>::rows));
  }
  const Int next = first + count;
  enqueue(queue,
          subtract_product<T>(panels.part(0, next, 2 * count),
                              panels.part(1, next, 2 * count).transposed(), op.from(next).a));
}

template <class Kernel, template <class> class Operation, class T>
void reduce(Queue &queue, const Operation<T> &op, int copies) {
  const Int n = op.a.rows;
  const auto blocks_from = [&](Int first) { return Kernel::blocks_for(queue, n - first, copies); };
  Int first = 0;
  if (blocks_from(0) == 0) {
    const Panels<T> panels(queue, op.a);
    for (Int count = 0; blocks_from(first) == 0; first += count) {
      count = min<Int>(panel_columns / 2, n - 1 - first);
      reduce_panel(queue, op, panels, first, count);
    }
  }
  const Workspace<Mailbox<uint32_t>> mail(queue, Kernel::mailboxes_for(n - first));
  queue.launch(Kernel{{mail.data()}, op.from(first)}, blocks_from(first));
}

} // namespace reduction_impl

template <class T> void plan(Queue &queue, const Tridiagonalise<T> &op, Int * /*info*/) {
  reduction_impl::reduce<reduction_impl::ResidentTridiagonalKernel<T>>(queue, op, 1);
}

template <class T> void plan(Queue &queue, const Bidiagonalise<T> &op, Int * /*info*/) {
  reduction_impl::reduce<reduction_impl::ResidentBidiagonalKernel<T>>(queue, op, 2);
}

MGPU_KERNEL(reflect, reduction_impl::ReflectKernel<Scalar>)
MGPU_KERNEL(correct_tridiagonal, reduction_impl::CorrectTridiagonalKernel<Scalar>)
MGPU_KERNEL(correct_bidiagonal, reduction_impl::CorrectBidiagonalKernel<Scalar>)
MGPU_KERNEL(resident_tridiagonal, reduction_impl::ResidentTridiagonalKernel<Scalar>)
MGPU_KERNEL(resident_bidiagonal, reduction_impl::ResidentBidiagonalKernel<Scalar>)

} // namespace mgpu

// gelsd on a whole GPU: QR if the matrix is tall, and then the singular value decomposition.
#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/lapack/svd/gelsd.hpp"
#include "kernels/lapack/svd/svd.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace svd_impl {

// Divides the rows of c by the values that count, and zeroes the others.
template <class T> struct DivideByValuesKernel : LooseGridKernel {
  Gelsd<T> op;
  Matrix<T> c;

  template <Gpu> __device__ void run() const {
    const auto counts = [&](Offset i) { return op.counts(op.values[i], op.values[0]); };
    for_each_element(LooseGrid(), whole(c), [&](Offset i, Offset j) {
      c(i, j) = select(counts(i), over(c(i, j), op.values[i]), T(0));
    });
    for_each_index(LooseGrid(), 0, Offset(c.rows) + 1, [&](Offset i) {
      if ((i == 0 || counts(i - 1)) && (i == c.rows || !counts(i)))
        *op.rank = Int(i);
    });
  }
};

template <class T> struct UnscaleSolutionKernel : LooseGridKernel {
  Gelsd<T> op;
  const Real<T> *factors; // of a and b

  template <Gpu> __device__ void run() const {
    for_each_element(LooseGrid(), whole(op.b), [&](Offset i, Offset j) {
      op.b(i, j) = op.b(i, j) * (i < op.a.cols ? factors[1] / factors[0] : factors[1]);
    });
    for_each_index(LooseGrid(), 0, op.values.size, [&](Offset i) { op.values[i] *= factors[0]; });
  }
};

} // namespace svd_impl

template <class T> void plan(Queue &queue, const Gelsd<T> &op, Int *info) {
  const Int m = op.a.rows, n = op.a.cols, count = op.values.size, nrhs = op.b.cols;
  if (op.a.empty())
    return queue.launch(svd_impl::DivideByValuesKernel<T>{{}, op, op.b.block(0, 0, 0, 0)}, 1);
  const Int *const outer_condition = queue.skip_if;
  StepsOfQueue then{queue, info};
  const Workspace<Real<T>> factors(queue, 2);
  const Workspace<T> taus(queue, count);
  const Matrix<T> given = op.b.block(0, 0, m, nrhs), top = op.a.block(0, 0, count, n);
  then(ScaledCopy<T>{op.a, op.a, factors.data(), op.values});
  then(ScaledCopy<T>{given, given, factors.data() + 1, op.values});
  if (m > n) {
    then(Geqrf<T>{op.a, {taus.data(), n, 1}});
    then(Ormqr<T>{op.a, {taus.data(), n, 1}, true, true, given});
    then(Laset<T>{lower_triangle(op.a.block(1, 0, n - 1, n - 1)), T(0), T(0)});
  }
  const MatrixWorkspace<T> u(then, count, count), vt(then, count, n), c(then, count, nrhs);
  then(Svd<T>{{top, op.values, u.matrix, vt.matrix, {}}});
  then(Gemm<T>{T(1), u.matrix.adjoint(), op.b.block(0, 0, count, nrhs), T(0), c.matrix});
  const Offset blocks = LooseGrid::blocks_for(Offset(op.b.rows) * max(nrhs, 1));
  queue.launch(svd_impl::DivideByValuesKernel<T>{{}, op, c.matrix}, blocks);
  then(Gemm<T>{T(1), vt.matrix.adjoint(), c.matrix, T(0), op.b.block(0, 0, n, nrhs)});
  queue.launch(svd_impl::UnscaleSolutionKernel<T>{{}, op, factors.data()}, blocks);
  queue.skip_if = outer_condition;
}

MGPU_KERNEL(divide, svd_impl::DivideByValuesKernel<Scalar>)
MGPU_KERNEL(unscale, svd_impl::UnscaleSolutionKernel<Scalar>)

} // namespace mgpu

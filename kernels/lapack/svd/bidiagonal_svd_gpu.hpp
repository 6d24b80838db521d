// The elements of B are the off-diagonal of Golub and Kahan's tridiagonal matrix, whose diagonal is
// zero. Its positive eigenvalues are the singular values, which multisection gets to their own
// accuracy. Its eigenvectors have the elements of v and u by turns.
//
// Taken apart, the vectors of the values s and t are orthogonal only to epsilon / (s + t). Making
// them orthogonal changes B v - s u by that times s or t, which is a rounding error.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/lapack/svd/bidiagonal_svd.hpp"
#include "kernels/lapack/tridiagonal_eigen/tridiagonal_eigen.hpp"
#include "kernels/numerics/lengths.hpp"
#include "kernels/operation/branch.hpp"
#include "kernels/operation/elementwise_gpu.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace svd_impl {

// a = max(least, factor * source)
template <class R> struct ScaledPart {
  Band<R> a;
  Matrix<const R> source;
  R factor, least;

  constexpr R &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr R value(Offset i, Offset j) const { return max(least, factor * source(i, j)); }
};

// A diagonal matrix of the signs on the source's diagonal.
template <class R> struct Signs {
  Band<R> a;
  Matrix<const R> source;

  constexpr R &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr R value(Offset i, Offset j) const { return i != j ? 0 : source(j, j) < 0 ? -1 : 1; }
};

} // namespace svd_impl

template <ThreadGroup Group, class R>
__device__ Int compute(const Group &group, const IsFarFromIdentity<R> &op) {
  R squares = 0;
  for_each_element(group, whole(op.gram), [&](Offset i, Offset j) {
    const R error = op.gram(i, j) - (i == j ? 1 : 0);
    squares += error * error;
  });
  return group.reduce(squares, plus) <= 4 * Limits<R>::epsilon ? 0 : 1;
}

namespace svd_impl {

// `half` has a column of norm near 1 / sqrt(2) for each value. QR keeps the large values' vectors,
// and completes them where those of tiny values are dependent.
template <class R> void orthonormalise(StepsOfQueue &then, Matrix<const R> half, Matrix<R> to) {
  const Int n = to.cols;
  if (to.empty())
    return;
  const MatrixWorkspace<R> given(then, n, n + 1), gram(then, n, n), result(then, n, n);
  const Matrix<R> x = given.matrix.block(0, 0, n, n), q = result.matrix;
  const Vector<R> taus = given.matrix.column(n);
  plan(then.queue, ScaledPart<R>{whole(x), half, R(1.41421356237309504880), -2}, nullptr);
  then(Gemm<R>{1, x.transposed(), x, 0, gram.matrix});
  branch(
      then, IsFarFromIdentity<R>{gram.matrix},
      [&](StepsOfQueue &near) {
        near(Lacpy<R>{whole(x), q});
        near(Gemm<R>{-0.5, x, gram.matrix, 1.5, q});
      },
      [&](StepsOfQueue &far) {
        far(Geqrf<R>{x, taus});
        plan(far.queue, Signs<R>{whole(q), x}, nullptr);
        far(Ormqr<R>{x, taus, true, false, q});
      });
  launch_elementwise(then.queue, ScaledPart<R>{whole(to), q, 1, -2}, false, false);
}

} // namespace svd_impl

template <class R> void plan(Queue &queue, const BidiagonalSvd<R> &op, Int * /*info*/) {
  StepsOfQueue then{queue, nullptr};
  const Int n = op.values.size;
  const Workspace<R> reals(queue, 4 * size_t(n));
  const MatrixWorkspace<R> vectors(then, 2 * n, op.u.empty() && op.v.empty() ? 0 : n);
  const Vector<R> values{reals.data() + 2 * Offset(n), 2 * n, 1};
  then(TridiagonalEigen<R>{reals.data(), op.elements, op.factor, values, vectors.matrix, n, true});
  launch_elementwise(queue,
                     svd_impl::ScaledPart<R>{whole(as_matrix(op.values)),
                                             as_matrix(values.from(n).reversed()), 1, 0},
                     false, false);
  const Matrix<R> of_v =
      Matrix<R>{vectors.matrix.data, n, n, 2, vectors.matrix.col_stride}.backwards();
  Matrix<R> of_u = of_v;
  ++of_u.data;
  svd_impl::orthonormalise<R>(then, of_u, op.u);
  svd_impl::orthonormalise<R>(then, of_v, op.v);
}

MGPU_KERNEL(scaled_part, ElementwiseKernel<svd_impl::ScaledPart<Scalar>>)
MGPU_KERNEL(signs, ElementwiseKernel<svd_impl::Signs<Scalar>>)
MGPU_KERNEL(is_far, GridKernel<IsFarFromIdentity<Scalar>>)

} // namespace mgpu

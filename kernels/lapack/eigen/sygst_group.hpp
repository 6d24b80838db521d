// The unblocked reduction of a generalised Hermitian eigenproblem to standard form, as in hegs2. It
// touches only the stored triangle.
#pragma once

#include "kernels/blas/level2/ger_group.hpp"
#include "kernels/blas/level2/trmv_group.hpp"
#include "kernels/blas/level2/trsv_group.hpp"
#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/lapack/eigen/syev.hpp"

namespace mgpu {

// Step k splits off a diagonal element, the vector x beside it, and a block: the trailing one for
// the first problem, and the leading one for the others. With y the matching vector of L, the block
// gets the rank-2 update x adjoint(y) + y adjoint(x). x gets half of its own update along y before
// that, and half after.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Sygst<T> &op) {
  using R = Real<T>;
  // Upper triangles are handled through their transposes, which pose the conjugate problem.
  const Band<T> a = op.a.as_lower();
  const Band<const T> l = op.factor.as_lower();
  const bool inverts = op.pencil == Pencil::a_x_is_lambda_b_x;
  for (Int k = 0; k < a.rows(); ++k) {
    const Int first = inverts ? k + 1 : 0, count = inverts ? a.rows() - k - 1 : k;
    const Band<T> side = a.transposed_if(!inverts);
    const Band<const T> side_of_l = l.transposed_if(!inverts);
    const Vector<T> x = side.matrix.column(k).part(first, count);
    const Vector<const T> y = side_of_l.matrix.column(k).part(first, count);
    const R pivot = real_part(l(k, k)), old = real_part(a(k, k));
    const R corner = inverts ? old / pivot / pivot : old * pivot * pivot;
    const R halfway = (inverts ? -corner : old) / 2;

    if (!inverts)
      compute(group, Trmv<T>{side_of_l.square(first, count), as_matrix(x)});
    for_each_index(group, 0, count, [&](Offset i) {
      x[i] = (inverts ? over(x[i], pivot) : by_parts(x[i])) + y[i] * halfway;
    });
    group.sync();
    compute(group, Ger<T>{T(inverts ? -1 : 1), x, y.conjugates(), side.square(first, count),
                          Symmetry::hermitian, true});
    for_each_index(group, 0, count,
                   [&](Offset i) { x[i] = (x[i] + y[i] * halfway) * (inverts ? 1 : pivot); });
    if (group.rank() == 0)
      a(k, k) = T(corner);
    group.sync();
    if (inverts)
      level2_impl::substitute(group, Trsv<T>{l.square(first, count), as_matrix(x)});
  }
  return 0;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const PencilVectors<T> &op) {
  const Band<const T> l = lower_factor(op.factor);
  return op.multiplies() ? compute(group, Trmv<T>{l, op.vectors})
                         : compute(group, Trsv<T>{l.adjoint(), op.vectors});
}

} // namespace mgpu

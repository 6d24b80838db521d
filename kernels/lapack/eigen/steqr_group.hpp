#pragma once

#include "kernels/lapack/eigen/steqr.hpp"
#include "kernels/lapack/eigen/tridiagonal_qr.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Steqr<T> &op) {
  using R = Real<T>;
  const Int n = op.diagonal.size;
  if (n == 0)
    return 0;
  if (!op.multiplies)
    for_each_element(group, whole(op.z),
                     [&](Offset i, Offset j) { op.z(i, j) = T(i == j ? 1 : 0); });
  const eigen_impl::CondensedForm<T> t{op.diagonal, op.off_diagonal, op.z.block(0, 0, op.z.rows, n),
                                       op.z.block(0, 0, 0, n)};
  const Scale<R> scale =
      scale_into_range(t.largest(group), R(0)); // the iteration scales up by itself
  t.multiply(group, scale.in);
  const Int info = eigen_impl::qr_iterate(group, t, eigen_impl::TridiagonalQr());
  eigen_impl::sort(group, t, [](R x, R y) { return x < y; });
  t.multiply(group, scale.out);
  return info;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const ScaleTridiagonal<T> &op) {
  using R = Real<T>;
  const Matrix<R> d = as_matrix(op.diagonal), e = as_matrix(op.off_diagonal);
  const R size = larger(largest_part(group, whole(d), d), largest_part(group, whole(e), e));
  const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
  rescale(group, whole(d), is_finite(size) ? scale.in : R(__builtin_nanf("")));
  rescale(group, whole(e), scale.in);
  if (group.rank() == 0)
    *op.factor = scale.out;
  group.sync();
  return is_finite(size) ? 0 : e.rows;
}

} // namespace mgpu

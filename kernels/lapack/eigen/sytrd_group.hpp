#pragma once

#include "kernels/lapack/eigen/sytrd.hpp"
#include "kernels/lapack/eigen/tridiagonalise.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Sytd2<T> &op) {
  const Matrix<T> a = op.a;
  eigen_impl::tridiagonalise(group, a, op.diagonal);
  for_each_index(group, 0, a.rows, [&](Offset k) {
    if (k + 1 < a.rows) {
      op.taus[k] = by_parts(a(k + 1, k));
      op.off_diagonal[k] = real_part(a(k, k));
      a(k + 1, k) = T(op.off_diagonal[k]);
    }
    a(k, k) = T(op.diagonal[k]);
  });
  group.sync();
  return 0;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const ShiftReflectors<T> &op) {
  shift_reflectors(group, op.a, op.a);
  set_to_e1(group, op.a.row(0));
  return 0;
}

} // namespace mgpu

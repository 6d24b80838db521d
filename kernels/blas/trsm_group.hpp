// Triangular solve by a thread, wave or team, a row of the solution at a time.
#pragma once

#include "kernels/blas/trsm.hpp"
#include "kernels/groups.hpp"

namespace mgpu {

template <class Group, class T> __device__ Int compute(const Group &group, const Trsm<T> &op) {
  if (op.b.empty())
    return 0;
  const Trsm<T> lower = op.as_lower();
  const Matrix<const T> a = lower.a;
  const Matrix<T> b = lower.b;
  for (Int k = 0; k < b.rows; ++k) {
    if (op.diagonal == Diagonal::stored) {
      for (Offset j = group.rank(); j < b.cols; j += group.size())
        b(k, j) = divide(b(k, j), a.value(k, k));
      group.sync();
    }
    for_each_element(group, b.rows - k - 1, b.cols, [&](Offset below, Offset j) {
      const Offset i = k + 1 + below;
      b(i, j) = multiply_add(-a.value(i, k), b(k, j), b(i, j));
    });
    group.sync();
  }
  return 0;
}

} // namespace mgpu

#pragma once

#include "kernels/auxiliary/lange.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Real<T> compute(const Group &group, const Lange<T> &op) {
  using R = Real<T>;
  if (op.norm == Norm::frobenius) {
    const auto walk = [&](WorkSplit split) {
      SumOfSquares<R> sum;
      for_each_element(split, whole(op.a), [&](Offset i, Offset j) { sum = sum.with(op.a(i, j)); });
      return sum;
    };
    return split_and_reduce(group, walk, plus).root();
  }
  R norm = 0;
  if (op.norm == Norm::largest) {
    for_each_element(group, whole(op.a),
                     [&](Offset i, Offset j) { norm = larger(norm, modulus(op.a(i, j))); });
  } else {
    const Matrix<const T> a = op.norm == Norm::one ? op.a : op.a.transposed();
    const bool by_waves = prefers_wave_per_line(group, a.cols, a.rows, a.row_stride);
    for_each_line(group, a.cols, by_waves, [&](const auto &part, Int j) {
      const auto add = [&](R sum, Offset i) { return sum + modulus(a(i, j)); };
      norm = larger(norm, fold<64 / sizeof(T)>(part, 0, a.rows, R(0), add, plus));
    });
  }
  norm = group.reduce(norm, larger);
  group.sync();
  return norm;
}

} // namespace mgpu

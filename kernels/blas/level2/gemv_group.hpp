// gemv, gbmv, symv and their kin by a group: one thread or one wave sums each row.
#pragma once

#include "kernels/blas/level2/gemv.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {
namespace level2_impl {

template <ThreadGroup Group, class T>
__device__ T row_times_vector(const Group &part, const Gemv<T> &op, Int i) {
  const Band<const T> &a = op.a;
  if (op.symmetry == Symmetry::none) {
    const Vector<const T> row = a.matrix.row(i);
    const auto add = [&](T sum, Offset j) { return multiply_add(row.value(j), op.x[j], sum); };
    if (is_thread<Group> || part.size() == 1)
      return fold<64 / sizeof(T)>(part, a.first_col(i), a.end_col(i), T(0), add, plus);
    // A lane often has fewer terms than one round of fold's unrolled loop.
    struct Factors {
      T a, x;
    };
    T sum = T(0);
    read_ahead<64 / sizeof(T), Unsigned>(
        Unsigned(a.first_col(i)) + part.rank(), a.end_col(i), part.size(),
        [&](Unsigned j) { return Factors{by_parts(row[j]), by_parts(op.x[j])}; },
        [&](Unsigned /*j*/, const Factors &read) {
          sum = multiply_add(a.matrix.as_read(read.a), read.x, sum);
        });
    return part.reduce(sum, plus);
  }
  const auto add = [&](T sum, Offset j) {
    return multiply_add(mirrored_value(a, op.symmetry, i, j), op.x[j], sum);
  };
  return fold<32 / sizeof(T)>(part, min(a.first_col(i), a.first_row(i)),
                              max(a.end_col(i), a.end_row(i)), T(0), add, plus);
}

template <class T> __device__ void finish_row(const Gemv<T> &op, Offset i, T sum) {
  const T old = op.beta == T(0) ? T(0) : by_parts(op.y[i]);
  op.y[i] = scale_and_add(op.beta, old, op.alpha == T(0) ? T(0) : op.alpha * sum);
}

// Each thread sums two rows at once, so that having slightly more rows than threads does not cost a
// second pass.
template <ThreadGroup Group, class T>
__device__ void sum_rows_in_pairs(const Group &group, const Gemv<T> &op) {
  struct Sums {
    T first, second;
  };
  const Matrix<const T> a = op.a.matrix;
  for (Offset i = group.rank(); i < a.rows; i += 2 * group.size()) {
    const Offset other = i + group.size() < a.rows ? i + group.size() : i;
    const auto add = [&](Sums sums, Offset j) {
      return Sums{multiply_add(a.value(i, j), op.x[j], sums.first),
                  multiply_add(a.value(other, j), op.x[j], sums.second)};
    };
    const Sums sums = walk_range<64 / sizeof(T)>(WorkSplit{0, 1}, 0, a.cols, Sums{0, 0}, add);
    finish_row(op, i, sums.first);
    if (other != i)
      finish_row(op, other, sums.second);
  }
  group.sync();
}

} // namespace level2_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gemv<T> &op) {
  if (op.a.empty() || (op.alpha == T(0) && op.beta == T(1)))
    return 0;
  const Int length = Int(min<Offset>(op.x.size, Offset(op.a.below) + op.a.above + 1));
  const bool by_waves = prefers_wave_per_line(group, op.y.size, length, op.a.matrix.col_stride);
  if (!is_thread<Group> && !by_waves && min(op.a.below, op.a.above) == unbounded &&
      op.alpha != T(0))
    level2_impl::sum_rows_in_pairs(group, op);
  else
    for_each_line(group, op.y.size, by_waves, [&](const auto &part, Int i) {
      const T sum = op.alpha == T(0) ? T(0) : level2_impl::row_times_vector(part, op, i);
      if (part.rank() == 0)
        level2_impl::finish_row(op, i, sum);
    });
  return 0;
}

} // namespace mgpu

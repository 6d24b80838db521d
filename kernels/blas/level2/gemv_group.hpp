// gemv, gbmv, symv and their kin by a group: one thread or some lanes of a wave sum each row.
#pragma once

#include "kernels/blas/level2/gemv.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/groups/prefetch.hpp"

namespace mgpu {
namespace level2_impl {

// One thread's part of a row's sum.
template <class T> __device__ T row_times_vector(WorkSplit split, const Gemv<T> &op, Offset i) {
  const Band<const T> &a = op.a;
  if (op.alpha == T(0))
    return T(0);
  if (op.symmetry != Symmetry::none)
    return walk_range<32 / sizeof(T)>(split, min(a.first_col(i), a.first_row(i)),
                                      max(a.end_col(i), a.end_row(i)), T(0), [&](T sum, Offset j) {
                                        return multiply_add(mirrored_value(a, op.symmetry, i, j),
                                                            op.x[j], sum);
                                      });
  // A lane often has fewer terms than one round of walk_range's unrolled loop.
  struct Factors {
    T a, x;
  };
  const Vector<const T> row = a.matrix.row(i);
  T sum = T(0);
  read_ahead<64 / sizeof(T), Unsigned>(
      Unsigned(a.first_col(i)) + split.rank(), a.end_col(i), split.size(),
      [&](Unsigned j) { return Factors{by_parts(row[j]), by_parts(op.x[j])}; },
      [&](Unsigned /*j*/, const Factors &read) {
        sum = multiply_add(a.matrix.as_read(read.a), read.x, sum);
      });
  return sum;
}

// The same by a thread that has the whole row.
template <class T> __device__ T row_times_vector(const Gemv<T> &op, Offset i) {
  const Band<const T> &a = op.a;
  T sum = T(0);
  if (op.alpha != T(0) && op.symmetry == Symmetry::none)
    for (Offset j = a.first_col(i); j < a.end_col(i); ++j)
      sum = multiply_add(a.matrix.value(i, j), op.x[j], sum);
  else if (op.alpha != T(0))
    for (Offset j = min(a.first_col(i), a.first_row(i)); j < max(a.end_col(i), a.end_row(i)); ++j)
      sum = multiply_add(mirrored_value(a, op.symmetry, i, j), op.x[j], sum);
  return sum;
}

template <class T> __device__ void finish_row(const Gemv<T> &op, Offset i, T sum) {
  op.y[i] = load_scale_and_add(op.beta, &op.y[i], op.alpha == T(0) ? T(0) : op.alpha * sum);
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

// The lanes that share a row: a power of two. A row that is contiguous gets enough for whole
// sectors and for one round of loads. Any row gets more while threads are left over.
template <ThreadGroup Group, class T>
__device__ int lanes_for_row(const Group &group, const Gemv<T> &op) {
  const Int length = Int(min<Offset>(op.x.size, Offset(op.a.below) + op.a.above + 1));
  const bool is_contiguous =
      length >= 16 && op.a.matrix.col_stride == 1 && op.symmetry == Symmetry::none;
  const int most = group.reference ? 1 : min(group.size(), target::wave_size());
  constexpr int in_sector = 32 / sizeof(T), ahead = 64 / sizeof(T);
  int lanes = 1;
  while (2 * lanes <= most &&
         ((is_contiguous && (lanes < in_sector || lanes * ahead < length)) ||
          (Offset(2 * lanes) * op.y.size <= group.size() && 8 * lanes <= length)))
    lanes *= 2;
  return lanes;
}

template <ThreadGroup Group, class T>
__device__ void sum_rows_by_segments(const Group &group, const Gemv<T> &op, int lanes) {
  const int shift = __builtin_ctz(lanes), segments = group.size() >> shift;
  const int own = group.rank() >> shift, lane = group.rank() & (lanes - 1);
  for (Offset first = 0; first < op.y.size; first += segments) {
    const Offset i = first + own;
    const bool has_row = own < segments && i < op.y.size;
    const T part = has_row ? row_times_vector({lane, lanes}, op, i) : T(0);
    const T sum = group.wave().reduce_segments(part, lanes, plus);
    if (has_row && lane == 0)
      finish_row(op, i, sum);
  }
  group.sync();
}

} // namespace level2_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gemv<T> &op) {
  if (op.a.empty() || (op.alpha == T(0) && op.beta == T(1)))
    return 0;
  if constexpr (!is_thread<Group> && !is_own_kernel)
    if (op.alpha != T(0) && min(op.a.below, op.a.above) == unbounded)
      prefetch(group, op.a.matrix);
  if constexpr (is_thread<Group>) {
    for (Int i = 0; i < op.y.size; ++i)
      level2_impl::finish_row(op, i, level2_impl::row_times_vector(op, i));
  } else if (const int lanes = level2_impl::lanes_for_row(group, op);
             lanes == 1 && min(op.a.below, op.a.above) == unbounded && op.alpha != T(0)) {
    level2_impl::sum_rows_in_pairs(group, op);
  } else {
    level2_impl::sum_rows_by_segments(group, op, lanes);
  }
  return 0;
}

} // namespace mgpu

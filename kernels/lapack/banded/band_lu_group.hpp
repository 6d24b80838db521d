#pragma once

#include "kernels/lapack/banded/band_lu.hpp"
#include "kernels/lapack/lu/pivoting.hpp"

namespace mgpu {
namespace banded_impl {

template <ThreadGroup Group, class T>
__device__ void eliminate(const Group &part, const BandElimination<T> &op, Vector<T> x, Int k) {
  const Int partner = op.pivots[k] - 1;
  const T top = by_parts(x[partner]), displaced = by_parts(x[k]);
  part.sync();
  for_each_index(part, k + 1, op.lu.end_row(k), [&](Offset i) {
    x[i] = multiply_add(-op.lu.matrix(i, k), top, select(i == partner, displaced, x[i]));
  });
  if (part.rank() == 0)
    x[k] = by_parts(top);
}

template <ThreadGroup Group, class T>
__device__ void eliminate_transposed(const Group &part, const BandElimination<T> &op, Vector<T> x,
                                     Int k) {
  const Vector<const T> multipliers = apply(op.transpose, op.lu.matrix).row(k);
  const auto add = [&](T sum, Offset i) { return multiply_add(multipliers.value(i), x[i], sum); };
  const T sum = fold(part, k + 1, op.lu.end_row(k), T(0), add, plus);
  if (part.rank() == 0) {
    x[k] = x[k] - sum;
    swap(x[k], x[op.pivots[k] - 1]);
  }
}

} // namespace banded_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gbtrf<T> &op) {
  const Matrix<T> a = op.a.matrix;
  const Int given_above = op.a.above - op.a.below;
  for_each_element(group, op.a, [&](Offset i, Offset j) {
    if (j - i > given_above)
      a(i, j) = T(0);
  });
  group.sync();
  Int info = 0, end = 0; // `end` bounds the columns that U has filled so far
  for (Int k = 0; k < min(a.rows, a.cols); ++k) {
    const Int rows = op.a.end_row(k) - k;
    const auto best = argmax(group, a.column(k).part(k, rows));
    if (group.rank() == 0)
      op.pivots[k] = k + best.index + 1;
    if (best.magnitude == 0) {
      info = info == 0 ? k + 1 : info;
      continue;
    }
    end = max(end, Int(min<Offset>(a.cols, Offset(k) + best.index + given_above + 1)));
    const Matrix<T> window = a.block(k, k, rows, end - k);
    lu_impl::swap_rows(group, window, 0, best.index);
    lu_impl::eliminate_first_column(group, window);
  }
  group.sync();
  return info;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const BandElimination<T> &op) {
  if (op.lu.below == 0)
    return 0;
  const Int last = op.b.rows - 2;
  const bool by_waves = prefers_wave_per_line(group, op.b.cols, op.lu.below, op.b.row_stride);
  for_each_line(group, op.b.cols, by_waves, [&](const auto &part, Int j) {
    for (Int step = 0; step <= last; ++step) {
      if (op.transpose == Transpose::none)
        banded_impl::eliminate(part, op, op.b.column(j), step);
      else
        banded_impl::eliminate_transposed(part, op, op.b.column(j), last - step);
      part.sync();
    }
  });
  return 0;
}

} // namespace mgpu

// geqp3 by a group. Each step takes the columns' norms anew as it reflects them, and so needs
// neither workspace nor downdating.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/qr/pivoted_qr.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu {
namespace qr_impl {

template <ThreadGroup Group, class T>
__device__ void swap_columns(const Group &group, const Geqp3<T> &op, Int one, Int other) {
  if (one == other)
    return;
  for_each_index(group, 0, op.a.rows, [&](Offset i) { swap(op.a(i, one), op.a(i, other)); });
  if (group.rank() == 0)
    swap(op.columns[one], op.columns[other]);
  group.sync();
}

// Numbers the columns, and returns how many are fixed. Those are negative until they have moved.
template <ThreadGroup Group, class T>
__device__ Int move_fixed_columns(const Group &group, const Geqp3<T> &op) {
  for_each_index(group, 0, op.a.cols,
                 [&](Offset j) { op.columns[j] = Int(op.columns[j] != 0 ? -1 - j : 1 + j); });
  group.sync();
  Int fixed = 0;
  for (Int j = 0; j < op.a.cols; ++j)
    if (op.columns[j] < 0) {
      group.sync();
      swap_columns(group, op, fixed++, j);
    }
  group.sync();
  for_each_index(group, 0, fixed, [&](Offset j) { op.columns[j] = -op.columns[j]; });
  group.sync();
  return fixed;
}

} // namespace qr_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Geqp3<T> &op) {
  const Matrix<T> a = op.a;
  const Int fixed = qr_impl::move_fixed_columns(group, op);
  Reflector<T> previous{a.column(0), T(0)};
  for (Int k = 0; k <= op.taus.size; ++k) {
    ArgmaxCandidate<Real<T>> best;
    const bool by_waves = prefers_wave_per_line(group, a.cols - k, a.rows - k, a.row_stride);
    for_each_line(group, a.cols - k, by_waves, [&](const auto &part, Int j) {
      previous.apply(part, a.column(k + j).from(max(k - 1, 0)));
      const Vector<const T> rest = a.column(k + j).from(k);
      best = best.or_better({sum_of_squares(part, rest).root(), k + j});
    });
    if (k == op.taus.size)
      break;
    if (k >= fixed)
      qr_impl::swap_columns(group, op, k, argmax(group, best).index);
    const Reflection<T> step = generate_reflector(group, a.column(k).from(k));
    if (group.rank() == 0) {
      a(k, k) = by_parts(step.beta);
      op.taus[k] = by_parts(step.h.tau);
    }
    previous = step.h.adjoint();
  }
  return 0;
}

} // namespace mgpu

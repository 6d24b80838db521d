// The sparse triangular solve without workspace: a wave takes the rows of a column in step.
#pragma once

#include "kernels/sparse/pattern/pattern_group.hpp"
#include "kernels/sparse/pattern/row_sums.hpp"
#include "kernels/sparse/solve/csrsv.hpp"

namespace mgpu {
namespace csrsv_impl {

using sparse_impl::add_atomically;

// A row's diagonal element. Repeated entries are added up, always in their stored order.
template <class T> __device__ T diagonal_of(const SparseTriangle<T> &a, Offset row) {
  T sum = T(0);
  for (Offset at = a.pattern.starts[row], end = a.pattern.starts[row + 1]; at < end; ++at)
    if (a.pattern.columns[at] == row)
      sum = sum + a.values[at];
  return sum;
}

template <class T> __device__ T over_diagonal(const Csrsv<T> &op, Offset row, T rest) {
  return op.a.is_unit ? rest : divide(rest, op.applied(diagonal_of(op.a, row)));
}

template <ThreadGroup Lanes, class T>
__device__ void substitute(const Lanes &lanes, const Csrsv<T> &op, Vector<T> x) {
  const Pattern &a = op.a.pattern;
  for (Offset step = 0; step < a.rows; ++step) {
    const Offset row = op.row_at(step);
    const auto for_each_entry = [&](auto visit) {
      for_each_index(lanes, a.starts[row], a.starts[row + 1], [&](Offset at) {
        if (op.a.is_beside_diagonal(row, a.columns[at]))
          visit(op.applied(op.a.values[at]), x[a.columns[at]]);
      });
    };
    T sum = T(0);
    if (op.gathers()) {
      for_each_entry([&](T value, T known) { sum = multiply_add(value, known, sum); });
      sum = lanes.reduce(sum, plus);
    }
    if (lanes.rank() == 0)
      x[row] = over_diagonal(op, row, x[row] - sum);
    lanes.sync();
    if (op.gathers())
      continue;
    const T factor = -x[row];
    for_each_entry([&](T value, T &later) {
      if constexpr (is_thread<Lanes>)
        later = multiply_add(value, factor, later);
      else
        add_atomically(&later, value * factor);
    });
    lanes.sync();
  }
}

} // namespace csrsv_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Csrsv<T> &op) {
  if (op.x.empty())
    return 0;
  if (!op.a.is_unit)
    if (const Offset row = sparse_impl::first_failure(
            group, 0, op.x.rows,
            [&](Offset i) { return csrsv_impl::diagonal_of(op.a, i) != T(0); });
        row < op.x.rows)
      return Int(row + 1);
  if (group.reference || is_thread<Group>)
    for_each_index(group, 0, op.x.cols,
                   [&](Offset j) { csrsv_impl::substitute(Thread{}, op, op.x.column(j)); });
  else
    for (Offset j = group.rank() / target::wave_size(); j < op.x.cols;
         j += divide_up(group.size(), target::wave_size()))
      csrsv_impl::substitute(group.wave(), op, op.x.column(j));
  group.sync();
  return 0;
}

} // namespace mgpu

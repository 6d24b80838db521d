// The sparse triangular solve without workspace: one wave takes the rows in step.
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

template <class T> __device__ T over_diagonal(const SparseSubstitution<T> &op, Offset row, T rest) {
  if (op.a.is_unit)
    return rest;
  const T diagonal = diagonal_of(op.a, row);
  return divide(rest, select(op.transpose == Transpose::conjugate, conjugate(diagonal), diagonal));
}

template <ThreadGroup Lanes, class T>
__device__ void substitute(const Lanes &lanes, const SparseSubstitution<T> &op) {
  const Pattern &a = op.a.pattern;
  for (Offset step = 0; step < a.rows; ++step) {
    const Offset row = op.row_at(step);
    const auto for_each_entry = [&](auto visit) {
      for_each_index(lanes, a.starts[row], a.starts[row + 1], [&](Offset at) {
        if (op.a.is_beside_diagonal(row, a.columns[at]))
          visit(op.value(at), op.x[a.columns[at]]);
      });
    };
    T sum = T(0);
    if (op.gathers()) {
      for_each_entry([&](T value, T known) { sum = multiply_add(value, known, sum); });
      sum = lanes.reduce(sum, plus);
    }
    if (lanes.rank() == 0)
      op.x[row] = over_diagonal(op, row, op.x[row] - sum);
    lanes.sync();
    if (op.gathers())
      continue;
    const T factor = -op.x[row];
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
__device__ Int compute(const Group &group, const SparseZero<T> &op) {
  const Int order = op.a.pattern.rows;
  const Offset row = sparse_impl::first_failure(
      group, 0, order, [&](Offset i) { return csrsv_impl::diagonal_of(op.a, i) != T(0); });
  return row < order ? Int(row + 1) : 0;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const SparseSubstitution<T> &op) {
  if (!group.reference && group.rank() < target::wave_size())
    csrsv_impl::substitute(group.wave(), op);
  else if (group.rank() == 0)
    csrsv_impl::substitute(Thread{}, op);
  group.sync();
  return 0;
}

} // namespace mgpu

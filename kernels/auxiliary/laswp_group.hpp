// Row swaps by a thread, wave or team: a column to each thread, or in a group a row.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu {

// By selection, since an index would move a caller's local array to scratch memory.
template <int Order, int Cols, class T>
__device__ void swap_held_rows(const Laswp<T> &op, RegisterMatrix<T, Order, Cols> &x) {
#pragma unroll
  for (int step = 0; step < Order; ++step) {
    if (step >= op.a.rows)
      break;
    const Int row = op.row_at_step(step), partner = op.partner_of(row);
#pragma unroll
    for (int j = 0; j < Cols; ++j) {
      T own = T(0), other = T(0);
#pragma unroll
      for (int i = 0; i < Order; ++i) {
        own = select(i == row, x.at[i][j], own);
        other = select(i == partner, x.at[i][j], other);
      }
#pragma unroll
      for (int i = 0; i < Order; ++i)
        x.at[i][j] = select(i == row, other, select(i == partner, own, x.at[i][j]));
    }
  }
}

template <int Order, int Cols, class T>
__device__ void swap_in_registers(const Laswp<T> &op, Matrix<T> a) {
  RegisterMatrix<T, Order, Cols> x;
  x.load(a);
  swap_held_rows(op, x);
  x.store(a);
}

// A thread follows its row back through the swaps, and then moves it in a few columns at a time. A
// column's swaps would each wait for the stores of the one before.
template <ThreadGroup Group, class T>
__device__ void permute_rows(const Group &group, const Laswp<T> &op) {
  constexpr int columns = 32 / sizeof(T);
  const Int across = group.size() / op.count, own = group.rank() / op.count;
  const Int to = op.first + group.rank() - own * op.count;
  Int from = to;
#pragma unroll 4
  for (Int step = op.count - 1; step >= 0; --step) {
    const Int row = op.row_at_step(step), other = op.partner_of(row);
    from = from == row ? other : from == other ? row : from;
  }
#pragma nounroll
  for (Offset left = 0; left < op.a.cols; left += across * columns) {
    const auto column = [&](int e) { return left + own + e * across; };
    const auto moves = [&](int e) { return from != to && own < across && column(e) < op.a.cols; };
    T moved[columns];
#pragma unroll
    for (int e = 0; e < columns; ++e)
      moved[e] = moves(e) ? by_parts(op.a(from, column(e))) : T(0);
    group.sync();
#pragma unroll
    for (int e = 0; e < columns; ++e)
      if (moves(e))
        op.a(to, column(e)) = by_parts(moved[e]);
  }
  group.sync();
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Laswp<T> &op) {
  constexpr int order = is_thread<Group> ? register_order<T> : 0;
  if (op.count <= 0 || op.a.cols == 0)
    return 0;
  if constexpr (order > 0)
    if (op.is_closed && is_known_to_fit_registers<T>(max(op.count, op.a.cols)))
      return swap_in_registers<order, order>(op, op.a), 0;
  if constexpr (__is_same(Group, Team) || __is_same(Group, Wave)) // a batch's has no barrier
    if (op.is_closed && op.count <= group.size())
      return permute_rows(group, op), 0;
  for_each_index(group, 0, op.a.cols, [&](Offset j) {
    if constexpr (order > 0)
      if (op.is_closed && is_known_to_fit_registers<T>(op.count))
        return swap_in_registers<order, 1>(op, as_matrix(op.a.column(j)));
    for (Int step = 0; step < op.count; ++step) {
      const Int row = op.row_at_step(step);
      swap(op.a(row, j), op.a(op.partner_of(row), j));
    }
  });
  group.sync();
  return 0;
}

} // namespace mgpu

// Row swaps by a thread, wave or team: a column to each thread.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu {

// By selection, since an index would move a caller's local array to scratch memory.
template <int Order, class T> __device__ void swap_in_registers(const Laswp<T> &op, Vector<T> x) {
  T column[Order];
#pragma unroll
  for (int i = 0; i < Order; ++i)
    column[i] = by_parts(x[min(i, x.size - 1)]);
#pragma unroll
  for (int step = 0; step < Order; ++step) {
    const Int row = op.row_at_step(min(step, x.size - 1));
    const Int partner = step < x.size ? op.partner_of(row) : row;
    T own = T(0), other = T(0);
#pragma unroll
    for (int i = 0; i < Order; ++i) {
      own = select(i == row, column[i], own);
      other = select(i == partner, column[i], other);
    }
#pragma unroll
    for (int i = 0; i < Order; ++i)
      column[i] = select(i == row, other, select(i == partner, own, column[i]));
  }
#pragma unroll
  for (int i = Order - 1; i >= 0; --i) // the last row gets its own value last
    x[min(i, x.size - 1)] = by_parts(column[i]);
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Laswp<T> &op) {
  if (op.count <= 0)
    return 0;
  for_each_index(group, 0, op.a.cols, [&](Offset j) {
    if constexpr (is_thread<Group> && register_order<T> > 0)
      if (op.is_closed && is_known_to_fit_registers<T>(op.count))
        return swap_in_registers<register_order<T>>(op, op.a.column(j));
    for (Int step = 0; step < op.count; ++step) {
      const Int row = op.row_at_step(step);
      swap(op.a(row, j), op.a(op.partner_of(row), j));
    }
  });
  group.sync();
  return 0;
}

} // namespace mgpu

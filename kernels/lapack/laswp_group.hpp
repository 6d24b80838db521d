// Row swaps by a thread, wave or team: a column to each thread.
#pragma once

#include "kernels/groups.hpp"
#include "kernels/lapack/laswp.hpp"

namespace mgpu {

template <class Group, class T> __device__ Int compute(const Group &group, const Laswp<T> &op) {
  for (Offset j = group.rank(); j < op.a.cols; j += group.size())
    for (Int step = 0; step < op.count; ++step) {
      const Int row = op.row_at_step(step);
      swap(op.a(row, j), op.a(op.pivots[row] - 1, j));
    }
  group.sync();
  return 0;
}

} // namespace mgpu

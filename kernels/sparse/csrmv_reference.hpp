#pragma once

#include "kernels/sparse/csr_rows.hpp"

namespace mgpu {

// One thread adds up a transposed product, which keeps the order of its sums.
template <class Group, class T>
__device__ Int compute_plainly(const Group &group, const Csrmv<T> &op) {
  const CsrMatrix<T> &a = op.a;
  if (op.gathers()) {
    for (Offset row = group.rank(); row < a.rows; row += group.size()) {
      T sum = T(0);
      for (Int at = a.row_starts[row] - a.base; at < a.row_starts[row + 1] - a.base; ++at)
        sum = multiply_add(a.values[at], op.x[a.columns[at] - a.base], sum);
      op.y[row] = scale_and_add(op.beta, op.beta == T(0) ? T(0) : op.y[row], op.alpha * sum);
    }
  } else if (group.rank() == 0) {
    scale_y(op, 0, 1);
    if (a.entries > 0)
      scatter_rows<true>(op, {0, 1, 1});
  }
  group.sync();
  return 0;
}

} // namespace mgpu

#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/pattern/prefix_sum.hpp"

namespace mgpu {

template <ThreadGroup Group> __device__ Int compute(const Group &group, const PrefixSum &op) {
  return on_first_thread(group, [&]() -> Int {
    Offset sum = 0;
    op.starts.set(0, 0);
    for (Offset row = 0; row < op.rows; ++row) {
      const Offset before = sum;
      sum += op.starts[row + 1];
      if (sum > op.starts.largest())
        return op.overflow();
      op.starts.set(row + 1, op.leaves_cursors ? before : sum);
    }
    if (op.total.data)
      op.total.set(0, sum);
    return 0;
  });
}

} // namespace mgpu

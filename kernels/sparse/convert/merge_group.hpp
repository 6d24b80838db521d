#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/convert/merge.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const MergeRepeats<T> &op) {
  const NewCsr<T> &c = op.result;
  run(group, Reorder<T>{Transpose::none, op.a, op.values, c});
  return on_first_thread(group, [&]() -> Int {
    Offset kept = 0;
    for (Offset row = 0, at = 0; row < op.a.rows; c.starts.set(++row, kept))
      for (const Offset first = at, end = c.starts[row + 1]; at < end; ++at)
        if (at > first && c.columns[at] == c.columns[kept - 1]) {
          c.values[kept - 1] = c.values[kept - 1] + c.values[at];
        } else {
          c.columns.set(kept, c.columns[at]);
          c.values[kept++] = by_parts(c.values[at]);
        }
    op.entries.set(0, kept);
    return 0;
  });
}

} // namespace mgpu

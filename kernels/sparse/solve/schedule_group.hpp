// The plan by one thread: a counting sort by level, within the plan's own memory.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/solve/schedule.hpp"

namespace mgpu {

template <ThreadGroup Group> __device__ Int compute(const Group &group, const PlanLevels &op) {
  return on_first_thread(group, [&]() -> Int {
    const Int m = op.a.rows;
    const Schedule natural{m, op.is_upper};
    Int *const starts = op.plan, *const levels = op.positions();
    for (Int i = 0; i < m; ++i)
      starts[i] = 0;
    for (Int step = 0; step < m; ++step) {
      const Int row = natural.row_at(step);
      Int level = 0;
      for (Offset at = op.a.starts[row], end = op.a.starts[row + 1]; at < end; ++at)
        if (const Int column = op.a.columns.narrow(at); natural.depends_on(row, column))
          level = max(level, levels[column] + 1);
      ++starts[levels[row] = level];
    }
    for (Int level = 0, sum = 0; level < m; ++level) {
      const Int count = starts[level];
      starts[level] = sum;
      sum += count;
    }
    for (Offset i = 0; m > 0 && i < Schedule::gates_for(m); ++i)
      op.write_gates(
          i,
          [&](Int position) {
            return galloping_search(0, m, [&](Offset level) { return starts[level] > position; }) -
                   1;
          },
          [&](Offset level) { return level < 0   ? 0
                                     : level < m ? starts[level]
                                                 : m; });
    for (Int row = 0; row < m; ++row)
      op.positions()[row] = starts[levels[row]]++;
    for (Int row = 0; row < m; ++row)
      op.plan[op.positions()[row]] = row;
    for (Int position = 0; position < m; ++position) {
      Int &longest = op.longest_rows()[position / Schedule::stretch_length];
      longest = max(position % Schedule::stretch_length > 0 ? longest : 0, op.length_at(position));
    }
    return 0;
  });
}

} // namespace mgpu

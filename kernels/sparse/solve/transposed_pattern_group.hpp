// The transpose's pattern by one thread: a counting sort by column.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/solve/transposed_pattern.hpp"

namespace mgpu {

template <ThreadGroup Group> __device__ Int compute(const Group &group, const PlanTranspose &op) {
  return on_first_thread(group, [&]() -> Int {
    const auto &[a, result] = op;
    for (Offset column = 0; column <= a.cols; ++column)
      result.starts[column] = 0;
    for (Offset at = a.first_entry(); at < a.end_entry(); ++at)
      ++result.starts[a.columns[at]];
    for (Int column = 0; column < a.cols; ++column)
      result.starts[column + 1] += result.starts[column];
    for (Int row = a.rows - 1; row >= 0; --row)
      for (Offset at = a.starts[row + 1] - 1; at >= a.starts[row]; --at) {
        const Int place = --result.starts[a.columns[at]];
        result.rows[place] = row;
        result.sources[place] = Int(at);
      }
    return 0;
  });
}

} // namespace mgpu

#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {
namespace sparse_impl {

// The first index at which is_good fails, or `end`.
template <ThreadGroup Group, class Test>
__device__ Offset first_failure(const Group &group, Offset first, Offset end, Test is_good) {
  return fold(
      group, first, end, end, [&](Offset bad, Offset i) { return is_good(i) ? bad : min(bad, i); },
      [](Offset a, Offset b) { return min(a, b); });
}

} // namespace sparse_impl

template <ThreadGroup Group> __device__ Int compute(const Group &group, const CheckPattern &op) {
  const Pattern &a = op.pattern;
  const Offset line = sparse_impl::first_failure(group, 0, op.lines(),
                                                 [&](Offset i) { return op.is_good_line(i); });
  if (line < op.lines() || !op.with_columns)
    return op.info(line, a.entries);
  return op.info(line,
                 sparse_impl::first_failure(group, a.first_entry(), a.entries,
                                            [&](Offset at) { return op.is_good_column(at); }));
}

} // namespace mgpu

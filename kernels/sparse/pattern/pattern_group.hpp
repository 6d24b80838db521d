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
  const Offset lines = a.is_coo ? a.entries : a.rows;
  const Offset line = sparse_impl::first_failure(group, 0, lines, [&](Offset i) {
    const Offset start = a.starts[i];
    if (a.is_coo)
      return start >= 0 && start < a.rows;
    const Offset end = a.starts[i + 1];
    return start >= 0 && start <= end && (i + 1 < a.rows ? end <= a.entries : end == a.entries) &&
           (i > 0 || start == 0 || op.may_skip_entries);
  });
  if (line < lines || !op.with_columns)
    return line < lines ? Int(line + 1) : 0;
  const Offset entry =
      sparse_impl::first_failure(group, a.first_entry(), a.entries, [&](Offset at) {
        return a.columns[at] >= 0 && a.columns[at] < a.cols;
      });
  return entry == a.entries ? 0 : Int((a.is_coo ? entry : a.row_of(entry)) + 1);
}

} // namespace mgpu

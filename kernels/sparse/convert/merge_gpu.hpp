#pragma once

#include "kernels/operation/steps.hpp"
#include "kernels/sparse/convert/merge.hpp"
#include "kernels/sparse/convert/reordered.hpp"
#include "kernels/sparse/pattern/prefix_sum.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {
namespace convert_impl {

// Counts or writes the different columns of sorted rows. The first entry of each adds up its
// repeats.
template <class T> struct SumRepeats : sparse_impl::RowWork {
  Pattern a;
  const T *values;
  NewCsr<T> result;
  bool only_counts;

  constexpr Int rows() const { return a.rows; }
  constexpr Offset length(Int row) const { return a.row(row).count; }

  template <class Group> __device__ bool run(const Group &group, sparse_impl::RowTask task) const {
    const Entries row = task.in(a.starts);
    Offset kept = only_counts ? 0 : result.starts[task.row];
    sparse_impl::in_step(group, row.count, [&](Offset i, bool exists) {
      Offset at = row.first + i;
      const Int column = exists ? a.columns.narrow(at) : 0;
      const bool is_first = exists && (i == 0 || a.columns.narrow(at - 1) != column);
      const auto firsts = group.count(is_first);
      if (is_first && !only_counts) {
        T sum = by_parts(values[at]);
        for (++at; at < row.end() && a.columns.narrow(at) == column; ++at)
          sum = sum + values[at];
        result.columns.set(kept + firsts.before, column);
        result.values[kept + firsts.before] = by_parts(sum);
      }
      kept += firsts.total;
    });
    if (only_counts && task.is_mine && group.rank() == 0)
      result.starts.set(task.row + 1, kept);
    return true;
  }
};

} // namespace convert_impl

template <class T> void plan(Queue &queue, const MergeRepeats<T> &op, Int * /*info*/) {
  const Reordered<T> sorted(queue, Transpose::none, op.a, op.values);
  enqueue(queue, sorted.step());
  convert_impl::SumRepeats<T> work{{}, sorted.pattern(), sorted.values(), op.result, true};
  sparse_impl::launch_by_rows(queue, work, op.a.entries);
  enqueue(queue, PrefixSum{op.result.starts, op.a.rows, op.entries});
  work.only_counts = false;
  sparse_impl::launch_by_rows(queue, work, op.a.entries);
}

MGPU_ROW_KERNELS(sum, convert_impl::SumRepeats<Scalar>)

} // namespace mgpu

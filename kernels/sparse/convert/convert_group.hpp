// Sparse conversions without workspace: one thread buckets the entries by row, and then each thread
// sorts some rows.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/convert/convert.hpp"
#include "kernels/sparse/convert/entry_order.hpp"
#include "kernels/sparse/pattern/prefix_sum_group.hpp"

namespace mgpu {
namespace convert_impl {

// A counting sort by row.
template <class T> __device__ void bucket_by_row(const Reorder<T> &op) {
  const NewCsr<T> &to = op.result;
  const auto for_each_entry = [&](auto visit) {
    for (Offset at = op.a.first_entry(), row = 0; at < op.a.entries; ++at) {
      Offset i = row = op.a.row_of(at, row), j = op.a.columns[at];
      swap_if(op.transposes(), i, j);
      const Offset count = to.starts[i + 1];
      to.starts.set(i + 1, count + 1);
      visit(at, count, j);
    }
  };
  for (Offset row = 0; row < op.rows(); ++row)
    to.starts.set(row + 1, 0);
  for_each_entry([](Offset, Offset, Offset) {});
  compute(Thread{}, PrefixSum{.starts = to.starts, .rows = op.rows(), .leaves_cursors = true});
  for_each_entry([&](Offset at, Offset place, Offset column) {
    to.values[place] = op.applied(op.values[at]);
    to.columns.set(place, column);
  });
}

// Shellsort.
template <class T> __device__ void sort_row(const NewCsr<T> &a, Entries row) {
  const auto entry = [&](Offset at) {
    return ColumnAndValue<T>{a.columns.narrow(at), a.values + at};
  };
  for (Offset gap = row.count; gap > 1;) {
    gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
    for (Offset next = row.first + gap; next < row.end(); ++next)
      for (Offset i = next; i >= row.first + gap && precedes(entry(i), entry(i - gap)); i -= gap) {
        const Int column = a.columns.narrow(i);
        a.columns.set(i, a.columns.narrow(i - gap));
        a.columns.set(i - gap, column);
        swap(a.values[i], a.values[i - gap]);
      }
  }
}

} // namespace convert_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Reorder<T> &op) {
  if (!op.is_in_place() && group.rank() == 0)
    convert_impl::bucket_by_row(op);
  group.sync();
  for_each_index(group, 0, op.rows(), [&](Offset row) {
    convert_impl::sort_row(op.result, entries_of(op.new_starts(), row));
  });
  group.sync();
  return 0;
}

} // namespace mgpu

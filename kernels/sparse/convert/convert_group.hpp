// Sparse conversions without workspace: one thread buckets the entries by row, and then each thread
// sorts some rows.
#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/sparse/convert/convert.hpp"

namespace mgpu {
namespace convert_impl {

// A counting sort by row. It is stable, so the rows of a transposed CSR matrix come out sorted.
template <class T> __device__ void bucket_by_row(const Reorder<T> &op) {
  const auto for_each_entry = [&](auto visit) {
    for (Offset at = 0, row = 0; at < op.a.entries; ++at) {
      Offset i = row = op.a.row_of(at, row), j = op.a.columns[at];
      swap_if(op.transposes(), i, j);
      visit(at, op.starts[i + 1], j);
    }
  };
  const Int base = op.a.starts.base;
  for (Offset row = 0; row < op.rows(); ++row)
    op.starts[row + 1] = 0;
  for_each_entry([](Offset, Int &count, Offset) { ++count; });
  Int start = op.starts[0] = base;
  for (Offset row = 0; row < op.rows(); ++row) {
    const Int count = op.starts[row + 1];
    op.starts[row + 1] = start;
    start += count;
  }
  for_each_entry([&](Offset at, Int &next, Offset column) {
    op.values[next - base] = op.value(at);
    op.columns[next++ - base] = Int(column) + base;
  });
}

// Shellsort of one row by column index.
template <class T> __device__ void sort_row(Int *columns, T *values, Offset length) {
  for (Offset gap = length; gap > 1;) {
    gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
    for (Offset next = gap; next < length; ++next)
      for (Offset i = next; i >= gap && columns[i] < columns[i - gap]; i -= gap) {
        swap(columns[i], columns[i - gap]);
        swap(values[i], values[i - gap]);
      }
  }
}

} // namespace convert_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Reorder<T> &op) {
  if (op.starts && group.rank() == 0)
    convert_impl::bucket_by_row(op);
  group.sync();
  const Indices starts = op.starts ? Indices(op.starts, op.a.starts.base) : op.a.starts;
  if (op.a.is_coo || !op.transposes())
    for_each_index(group, 0, op.rows(), [&](Offset row) {
      convert_impl::sort_row(op.columns + starts[row], op.values + starts[row],
                             starts[row + 1] - starts[row]);
    });
  group.sync();
  return 0;
}

} // namespace mgpu

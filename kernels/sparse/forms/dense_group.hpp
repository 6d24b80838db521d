#pragma once

#include "backends/device/streaming.hpp"
#include "kernels/sparse/forms/dense.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu {
namespace forms_impl {

template <class T> struct NonzerosOfRow : sparse_impl::RowWork {
  static constexpr int per_lane = 2048, ahead = 4;
  KeepNonzeros<T> op;

  constexpr Int rows() const { return op.a.rows; }
  constexpr Offset length(Int /*row*/) const { return op.a.cols; }

  template <class Group> __device__ bool run(const Group &group, sparse_impl::RowTask task) const {
    const Entries room = op.only_counts ? Entries{} : task.in(op.result.starts);
    const Offset cols = task.is_mine ? op.a.cols : 0;
    Offset kept = 0;
    for (Offset first = 0; group.any(first < cols); first += ahead * group.size()) {
      T values[ahead];
#pragma unroll
      for (int e = 0; e < ahead; ++e) {
        const Offset j = first + e * group.size() + group.rank();
        values[e] = load_whole(&op.a(task.row, min<Offset>(j, op.a.cols - 1)));
      }
#pragma unroll
      for (int e = 0; e < ahead; ++e) {
        const Offset j = first + e * group.size() + group.rank();
        const bool is_kept = j < cols && values[e] != T(0);
        const auto others = group.count(is_kept);
        if (const Offset i = kept + others.before; is_kept && i < room.count) {
          op.result.columns.set(room.first + i, j);
          op.result.values[room.first + i] = by_parts(values[e]);
        }
        kept += others.total;
      }
    }
    if (op.only_counts && task.is_mine && group.rank() == 0)
      op.result.starts.set(task.row + 1, kept);
    return true;
  }
};

} // namespace forms_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const KeepNonzeros<T> &op) {
  sparse_impl::with_a_thread_for_each_row(group, forms_impl::NonzerosOfRow<T>{{}, op});
  return 0;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const ToDense<T> &op) {
  for_each_element(group, whole(op.result), [&](Offset i, Offset j) { op.result(i, j) = T(0); });
  group.sync();
  for_each_index(group, 0, op.a.entries > 0 ? op.a.rows : 0, [&](Offset row) {
    for (Offset at = op.a.starts[row], end = op.a.starts[row + 1]; at < end; ++at)
      sparse_impl::OneThread::add(op.result.address(row, op.a.columns[at]), op.values[at]);
  });
  group.sync();
  return 0;
}

} // namespace mgpu

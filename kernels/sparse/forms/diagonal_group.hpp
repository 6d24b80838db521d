#pragma once

#include "kernels/sparse/forms/diagonal.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu {
namespace forms_impl {

template <class T> struct DiagonalOfRow : sparse_impl::RowWork {
  TakeDiagonal<T> op;

  constexpr Int rows() const { return op.result.size; }
  constexpr Offset length(Int row) const { return op.a.row(row).count; }

  template <class Group> __device__ bool run(const Group &group, sparse_impl::RowTask task) const {
    const Entries row = task.in(op.a.starts);
    T sum = T(0);
    read_ahead<4, Offset>(
        row.first + group.rank(), row.end(), group.size(),
        [&](Offset at) { return op.a.columns.narrow(at); },
        [&](Offset at, Int column) {
          if (at < row.end() && column == task.row)
            sum = sum + op.values[at];
        });
    sum = group.reduce(sum, plus);
    if (task.is_mine && group.rank() == 0)
      op.result[task.row] = by_parts(sum);
    return true;
  }
};

} // namespace forms_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const TakeDiagonal<T> &op) {
  sparse_impl::with_a_thread_for_each_row(group, forms_impl::DiagonalOfRow<T>{{}, op});
  return 0;
}

} // namespace mgpu

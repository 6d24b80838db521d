#pragma once

#include "kernels/sparse/algebra/sum_pattern.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu {
namespace algebra_impl {

struct CountSum : sparse_impl::RowWork {
  SumLengths op;
  Int *info;

  constexpr Int rows() const { return op.a.rows; }
  constexpr Offset length(Int row) const { return op.a.row(row).count + op.b.row(row).count; }

  template <class Group> __device__ bool run(const Group &group, sparse_impl::RowTask task) const {
    const Entries of_a = task.in(op.a.starts), of_b = task.in(op.b.starts);
    const NarrowIndices in_a = op.a.columns.from(of_a.first), in_b = op.b.columns.from(of_b.first);
    bool rises = max(of_a.count, of_b.count) <= op.a.cols;
    const auto a_count = Unsigned(rises ? of_a.count : 0),
               b_count = Unsigned(rises ? of_b.count : 0);
    Int common = 0;
    sparse_impl::for_each_below(group, max(a_count, b_count), [&](Unsigned i) {
      if (i + 1 < a_count)
        rises &= in_a.stored(i) < in_a.stored(i + 1);
      if (i + 1 < b_count)
        rises &= in_b.stored(i) < in_b.stored(i + 1);
      if (i < b_count)
        common += in_a.find(a_count, in_b[i]) >= 0;
    });
    if (!rises && info)
      sparse_impl::report_first(group, info, task.row + 1);
    common = group.reduce(common, plus);
    if (task.is_mine && group.rank() == 0)
      op.starts.set(task.row + 1, of_a.count + of_b.count - common);
    return true;
  }
};

} // namespace algebra_impl

template <ThreadGroup Group> __device__ Int compute(const Group &group, const SumLengths &op) {
  return on_first_thread(group, [&] {
    Int info = 0;
    sparse_impl::with_a_thread_for_each_row(Thread{}, algebra_impl::CountSum{{}, op, &info});
    return info;
  });
}

} // namespace mgpu

// An entry's place in the merge of two sorted rows is its own, plus the other row's entries before
// it, less the columns before it that both have.
#pragma once

#include "kernels/sparse/algebra/csrgeam.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu {
namespace algebra_impl {

template <class T> struct MergeRows : sparse_impl::RowWork {
  using Term = typename Csrgeam<T>::Term;
  Csrgeam<T> op;

  constexpr Int rows() const { return op.a.pattern.rows; }
  constexpr Offset length(Int row) const {
    return op.a.pattern.row(row).count + op.b.pattern.row(row).count;
  }

  template <bool TakesCommon, class Group>
  __device__ void place(const Group &group, const Term &own, Entries of_own, const Term &other,
                        Entries of_other, Entries room) const {
    const NarrowIndices columns = own.pattern.columns.from(of_own.first),
                        others = other.pattern.columns.from(of_other.first);
    const auto other_count = Unsigned(of_other.count);
    Unsigned common = 0;
    sparse_impl::in_step(group, Unsigned(of_own.count), [&](Unsigned i, bool exists) {
      Int column = 0, nearest = -1;
      Unsigned j = 0;
      T value = T(0);
      if (exists) {
        column = columns[i];
        value = own.factor == T(0) ? T(0) : by_parts(own.values[of_own.first + i]);
        j = others.last_up_to(other_count, column);
        nearest = other_count > 0 ? others[j] : largest_int;
      }
      const bool is_common = nearest == column;
      value = own.factor * value;
      if (TakesCommon && is_common && other.factor != T(0))
        value = multiply_add(other.factor, by_parts(other.values[of_other.first + j]), value);
      const auto commons = group.count(is_common);
      const Unsigned at = i + j + int(nearest < column) - common - commons.before;
      if (exists && (TakesCommon || !is_common) && at < Unsigned(room.count)) {
        op.c.columns.set(room.first + at, column);
        op.c.values[room.first + at] = by_parts(value);
      }
      common += commons.total;
    });
  }

  template <class Group> __device__ bool run(const Group &group, sparse_impl::RowTask task) const {
    const Entries of_a = task.in(op.a.pattern.starts), of_b = task.in(op.b.pattern.starts),
                  room = task.in(op.c.starts);
    place<true>(group, op.a, of_a, op.b, of_b, room);
    place<false>(group, op.b, room.count > of_a.count ? of_b : Entries{}, op.a, of_a, room);
    return true;
  }
};

} // namespace algebra_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Csrgeam<T> &op) {
  sparse_impl::with_a_thread_for_each_row(group, algebra_impl::MergeRows<T>{{}, op});
  return 0;
}

} // namespace mgpu

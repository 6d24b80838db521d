// Incomplete factorisations, a row at a time (up-looking). A thread or a wave takes a row.
#pragma once

#include "kernels/sparse/incomplete/incomplete.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu {
namespace incomplete_impl {

// The info of a row's pattern, in all of the group's threads.
template <class Group>
__device__ Int fault_of_row(const Group &group, const Pattern &a, Int row, Entries entries) {
  constexpr int has_diagonal = 1, falls = 2;
  int facts = 0;
  for_each_index(group, entries.first, entries.end(), [&](Offset at) {
    const Int column = a.columns.narrow(at);
    facts |= (column == row ? has_diagonal : 0) |
             (at > entries.first && a.columns.narrow(at - 1) >= column ? falls : 0);
  });
  facts = group.reduce(facts, [](int x, int y) { return x | y; });
  return !(facts & has_diagonal) ? row + 1
         : facts & falls         ? at_most_int(Offset(a.rows) + row + 1)
                                 : 0;
}

// Part of a row, in the matrix or in a copy. Its columns rise, so that an Int counts them.
template <class T> struct RowPart {
  NarrowIndices columns;
  T *values;
  Unsigned count;

  static constexpr RowPart of(const IncompleteFactors<T> &op, Entries row) {
    return {op.a.columns.from(row.first), op.values + row.first, Unsigned(row.count)};
  }
  constexpr RowPart first(Unsigned entries) const { return {columns, values, entries}; }
  constexpr RowPart from(Unsigned i) const {
    return {{columns.first + uint64_t(i) * columns.spacing, columns.spacing, columns.base},
            values + i,
            count - i};
  }
  constexpr T &operator[](Unsigned i) const { return values[i]; }
};

// Calls visit(value in `own`, value in `other`) for each column that both have. It calls
// meanwhile() once, while the first loads from `other` are in flight.
template <ThreadGroup Lanes, class T, class Meanwhile, class Visit>
__device__ void for_each_common(const Lanes &lanes, const RowPart<T> &own, const RowPart<T> &other,
                                Meanwhile meanwhile, Visit visit) {
  Unsigned i = lanes.rank();
  Int column = i < other.count ? other.columns.stored(i) : 0;
  T value = i < other.count ? by_parts(other[i]) : T(0);
  meanwhile();
  if (other.count / 4 > max<Unsigned>(own.count, lanes.size()))
    return sparse_impl::for_each_below(lanes, own.count, [&](Unsigned mine) {
      if (const Int at = other.columns.find(other.count, own.columns[mine]); at >= 0)
        visit(own[mine], by_parts(other[at]));
    });
#pragma nounroll
  while (i < other.count) {
    if (const Int mine = own.columns.find(own.count, column - other.columns.base); mine >= 0)
      visit(own[mine], value);
    if (i += lanes.size(); i < other.count)
      column = other.columns.stored(i), value = by_parts(other[i]);
  }
}

// Takes a factored row, whose diagonal is its entry `diagonal`, out of entry e of the own row.
template <ThreadGroup Lanes, class T>
__device__ void eliminate(const Lanes &lanes, bool is_cholesky, const RowPart<T> &own, Unsigned e,
                          const RowPart<T> &earlier, Unsigned diagonal) {
  const T pivot = by_parts(earlier[diagonal]);
  T multiplier = by_parts(own[e]);
  if (is_cholesky) {
    T sum = T(0);
    for_each_common(
        lanes, own.first(e), earlier.first(diagonal), [] {},
        [&](T &mine, T other) { sum = multiply_add(mine, conjugate(other), sum); });
    multiplier = over(multiplier - lanes.reduce(sum, plus), real_part(pivot));
  } else {
    for_each_common(
        lanes, own.from(e + 1), earlier.from(diagonal + 1),
        [&] { multiplier = divide(multiplier, pivot); },
        [&](T &mine, T other) { mine = multiply_add(-multiplier, other, mine); });
  }
  lanes.sync();
  if (lanes.rank() == 0)
    own[e] = by_parts(multiplier);
  lanes.sync();
}

// Once the entries before the diagonal are done. Returns whether the pivot is good, as it is for
// lanes without a row.
template <class Lanes, class T>
__device__ bool finish_pivot(const Lanes &lanes, bool is_cholesky, const RowPart<T> &own,
                             Unsigned diagonal) {
  const T given = own.count > 0 ? by_parts(own[diagonal]) : T(1);
  if (!is_cholesky)
    return given != T(0);
  Real<T> squares = 0;
  sparse_impl::for_each_below(
      lanes, diagonal, [&](Unsigned e) { squares += real_part(own[e] * conjugate(own[e])); });
  const Real<T> rest = real_part(given) - lanes.reduce(squares, plus);
  lanes.sync();
  if (lanes.rank() == 0 && own.count > 0)
    own[diagonal] = T(rest > 0 ? square_root(rest) : rest);
  lanes.sync();
  return rest > 0;
}

template <ThreadGroup Lanes, class T>
__device__ Int factor_in_order(const Lanes &lanes, const IncompleteFactors<T> &op) {
  for (Int i = 0; i < op.a.rows; ++i) {
    const auto own = RowPart<T>::of(op, op.a.row(i));
    const Unsigned diagonal = own.columns.last_up_to(own.count, i);
    for (Unsigned e = 0; e < diagonal; ++e) {
      const auto earlier = RowPart<T>::of(op, op.a.row(own.columns[e]));
      eliminate(lanes, op.is_cholesky, own, e, earlier,
                earlier.columns.last_up_to(earlier.count, own.columns[e]));
    }
    if (!finish_pivot(lanes, op.is_cholesky, own, diagonal))
      return i + 1;
  }
  return 0;
}

} // namespace incomplete_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const IncompleteFactors<T> &op) {
  const auto first = [](Int x, Int y) { return x == 0 || (y != 0 && y < x) ? y : x; };
  const auto check = [&](Int fault, Offset row) {
    return first(fault, incomplete_impl::fault_of_row(Thread{}, op.a, Int(row), op.a.row(row)));
  };
  Int info = fold(group, 0, op.a.rows, Int(0), check, first);
  if (info != 0)
    return info;
  if (!is_thread<Group> && !group.reference && group.rank() < target::wave_size())
    info = incomplete_impl::factor_in_order(group.wave(), op);
  else if (group.rank() == 0)
    info = incomplete_impl::factor_in_order(Thread{}, op);
  info = group.broadcast(info, 0);
  group.sync();
  return info;
}

} // namespace mgpu

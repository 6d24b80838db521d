#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/lapack/banded/tridiagonal.hpp"

namespace mgpu {
namespace banded_impl {

// Step k of the elimination: row k of U, and the swap and the multiplier that act on row k + 1.
template <class T> struct EliminationStep {
  T pivot, next, second, multiplier;
  bool is_swapped;

  __device__ void apply(Vector<T> x, Int k) const {
    T top = by_parts(x[k]), bottom = by_parts(x[k + 1]);
    swap_if(is_swapped, top, bottom);
    x[k] = by_parts(top);
    x[k + 1] = multiply_add(-multiplier, top, bottom);
  }
};

// One step on the row (first, second) and the row under it, which leaves the next such row. The
// pivot test is gttrf's own, which treats NaN differently from argmax.
template <class T>
MGPU_EARLY_INLINE __device__ EliminationStep<T> eliminate_row(T &first, T &second, T under,
                                                              T diagonal, T beyond) {
  T pivot = by_parts(first), next = by_parts(second), third = T(0);
  const bool swaps = !(abs1(pivot) >= abs1(under));
  swap_if(swaps, pivot, under);
  swap_if(swaps, next, diagonal);
  swap_if(swaps, third, beyond);
  const T multiplier = select(pivot == T(0), under, divide(under, pivot));
  first = multiply_add(-multiplier, next, diagonal);
  second = select(swaps, -multiplier * third, beyond);
  return {pivot, next, third, multiplier, swaps};
}

// Gaussian elimination, which calls visit(k, step) until that returns false. `visit` may overwrite
// element k of each diagonal.
template <class T, class Visit> __device__ void eliminate(Tridiagonal<T> a, Visit visit) {
  const Int n = a.order;
  T first = by_parts(a.diagonal[0]), second = n > 1 ? by_parts(a.above[0]) : T(0);
  for (Int k = 0; k + 1 < n; ++k)
    if (!visit(k, eliminate_row(first, second, by_parts(a.below[k]), by_parts(a.diagonal[k + 1]),
                                k + 2 < n ? by_parts(a.above[k + 1]) : T(0))))
      return;
  visit(n - 1, EliminationStep<T>{first, {}, {}, {}, false});
}

template <class T>
__device__ void store_row(const Gttrf<T> &op, Int k, const EliminationStep<T> &row) {
  op.pivots[k] = k + (row.is_swapped ? 2 : 1);
  op.a.diagonal[k] = by_parts(row.pivot);
  if (k + 1 < op.a.order) {
    op.a.above[k] = by_parts(row.next);
    op.a.below[k] = by_parts(row.multiplier);
  }
  if (k + 2 < op.a.order)
    op.second_above[k] = by_parts(row.second);
}

// Forward substitution with a diagonal and two subdiagonals, `near` and `far`. Reversed views make
// it a back substitution.
template <class T>
__device__ void substitute(Vector<const T> diagonal, Vector<const T> near, Vector<const T> far,
                           Vector<T> x) {
  T previous = T(0), older = T(0);
  for (Int i = 0; i < x.size; ++i) {
    T sum = by_parts(x[i]);
    if (i > 0)
      sum = multiply_add(-near.value(i - 1), previous, sum);
    if (i > 1)
      sum = multiply_add(-far.value(i - 2), older, sum);
    older = previous;
    previous = divide(sum, diagonal.value(i));
    x[i] = by_parts(previous);
  }
}

template <class T>
__device__ void solve_upper(Transpose transpose, Tridiagonal<const T> u, const T *second_above,
                            Vector<T> x) {
  const auto in_order = [&](const T *data, Int size) {
    const Vector<const T> view{data, size, 1, transpose == Transpose::conjugate};
    return transpose == Transpose::none ? view.reversed() : view;
  };
  substitute(in_order(u.diagonal, x.size), in_order(u.above, x.size - 1),
             in_order(second_above, x.size - 2), transpose == Transpose::none ? x.reversed() : x);
}

} // namespace banded_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gttrf<T> &op) {
  const Int n = op.a.order;
  if (n == 0)
    return 0;
  return on_first_thread(group, [&] {
    Int info = 0;
    banded_impl::eliminate(op.a, [&](Int k, const banded_impl::EliminationStep<T> &row) {
      info = info == 0 && row.pivot == T(0) ? k + 1 : info;
      banded_impl::store_row(op, k, row);
      return true;
    });
    return info;
  });
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gttrs<T> &op) {
  const Int n = op.b.rows;
  const Vector<const T> multipliers{op.lu.below, n - 1, 1, op.transpose == Transpose::conjugate};
  for_each_index(group, 0, op.b.cols, [&](Offset j) {
    const Vector<T> x = op.b.column(j);
    if (op.transpose == Transpose::none)
      for (Int k = 0; k + 1 < n; ++k)
        banded_impl::EliminationStep<T>{{}, {}, {}, multipliers[k], op.pivots[k] != k + 1}.apply(x,
                                                                                                 k);
    banded_impl::solve_upper(op.transpose, op.lu, op.second_above, x);
    if (op.transpose != Transpose::none)
      for (Int k = n - 2; k >= 0; --k) {
        x[k] = multiply_add(-multipliers.value(k), x[k + 1], x[k]);
        swap_if(op.pivots[k] != k + 1, x[k], x[k + 1]);
      }
  });
  group.sync();
  return 0;
}

// Each thread that has columns of b repeats the elimination of a. Rank 0 does so after the others,
// since it overwrites a with U.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gtsv<T> &op) {
  const Int n = op.a.order;
  if (n == 0)
    return 0;
  Int info = 0;
  const auto visit = [&](Int k, const banded_impl::EliminationStep<T> &row) {
    if (group.rank() == 0) {
      op.a.diagonal[k] = by_parts(row.pivot);
      if (k + 1 < n)
        op.a.above[k] = by_parts(row.next);
      if (k + 2 < n)
        op.a.below[k] = by_parts(row.second);
    }
    info = row.pivot == T(0) ? k + 1 : 0;
    if (info == 0 && k + 1 < n)
      for_each_index(group, 0, op.b.cols, [&](Offset j) { row.apply(op.b.column(j), k); });
    return info == 0;
  };
#pragma nounroll
  for (int phase = is_thread<Group> ? 1 : 0; phase < 2; ++phase) {
    if (group.rank() == 0 ? phase == 1 : phase == 0 && group.rank() < op.b.cols)
      banded_impl::eliminate(op.a, visit);
    group.sync();
  }
  info = group.reduce(info, larger);
  if (info == 0)
    for_each_index(group, 0, op.b.cols, [&](Offset j) {
      banded_impl::solve_upper<T>(Transpose::none, op.a, op.a.below, op.b.column(j));
    });
  group.sync();
  return info;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Pttrf<T> &op) {
  if (op.diagonal.empty())
    return 0;
  return on_first_thread(group, [&] {
    Real<T> pivot = op.diagonal[0];
    Int k = 0;
    for (; pivot > 0 && k + 1 < op.diagonal.size; ++k) {
      const T under = by_parts(op.below[k]), multiplier = over(under, pivot);
      op.below[k] = by_parts(multiplier);
      op.diagonal[k + 1] = pivot = op.diagonal[k + 1] - real_part(multiplier * conjugate(under));
    }
    return pivot > 0 ? 0 : k + 1;
  });
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Pttrs<T> &op) {
  const Int n = op.b.rows;
  if (n == 0)
    return 0;
  for_each_index(group, 0, op.b.cols, [&](Offset j) {
    const Vector<T> x = op.b.column(j);
    T last = by_parts(x[0]);
    for (Int i = 1; i < n; ++i)
      x[i] = last = multiply_add(-op.below.value(i - 1), last, x[i]);
    x[n - 1] = last = over(last, op.diagonal[n - 1]);
    for (Int i = n - 2; i >= 0; --i)
      x[i] = last = multiply_add(-conjugate(op.below.value(i)), last, over(x[i], op.diagonal[i]));
  });
  group.sync();
  return 0;
}

} // namespace mgpu

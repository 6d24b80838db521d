// Unblocked and in place, as in sytf2 and sytrs.
#pragma once

#include "kernels/lapack/indefinite/pivoting.hpp"

namespace mgpu {
namespace indefinite_impl {

// Updates the rest of `a` by its first `width` columns, and turns those into L's.
template <ThreadGroup Group, class T>
__device__ void eliminate(const Group &group, Matrix<T> a, Symmetry symmetry, Int width) {
  const PivotBlock<T> pivot(a.block(0, 0, width, width), symmetry);
  const Matrix<T> w = a.block(width, 0, a.rows - width, width),
                  rest = a.block(width, width, w.rows, w.rows);
  const auto mirrored_l = [&](Offset i, T &x, T &y) {
    x = mirror(symmetry, by_parts(w(i, 0)));
    y = mirror(symmetry, by_parts(w(i, width - 1)));
    pivot.solve(x, y);
  };
  for_each_element(group, lower_triangle(rest), [&](Offset i, Offset j) {
    T x, y;
    mirrored_l(j, x, y);
    const T sum = multiply_add(-w(i, 0), x, by_parts(rest(i, j)));
    rest(i, j) = select(width == 2, multiply_add(-w(i, width - 1), y, sum), sum);
  });
  group.sync();
  for_each_index(group, 0, w.rows, [&](Offset i) {
    T x, y;
    mirrored_l(i, x, y);
    w(i, width - 1) = mirror(symmetry, y);
    w(i, 0) = mirror(symmetry, x);
  });
}

template <ThreadGroup Group, class T>
__device__ void solve_column(const Group &group, const Sytrs<T> &op, Vector<T> x) {
  const Matrix<const T> l = op.lower();
  const auto pivots = op.pivots();
  const auto swap_rows = [&](Int k) {
    if (group.rank() == 0)
      swap(x[k], x[pivots.partner(k)]);
    group.sync();
  };
  for (Int k = 0, last = 0; k < x.size; k = last + 1) {
    last = min(k + (pivots.is_in_pair(k) ? 1 : 0), x.size - 1);
    swap_rows(last);
    T first = by_parts(x[k]), second = by_parts(x[last]);
    for_each_index(group, last + 1, x.size, [&](Offset i) {
      const T sum = multiply_add(-l(i, k), first, by_parts(x[i]));
      x[i] = select(last > k, multiply_add(-l(i, last), second, sum), sum);
    });
    group.sync();
    PivotBlock<T>(l.block(k, k, last - k + 1, last - k + 1), op.symmetry).solve(first, second);
    if (group.rank() == 0) {
      x[last] = by_parts(second);
      x[k] = by_parts(first);
    }
  }
  group.sync();
  for (Int last = x.size - 1, k = 0; last >= 0; last = k - 1) {
    k = max(last - (pivots.is_in_pair(last) ? 1 : 0), 0);
    for (Int j = k; j <= last; ++j) {
      const auto add = [&](T sum, Offset i) {
        return multiply_add(mirror(op.symmetry, by_parts(l(i, j))), x[i], sum);
      };
      const T sum = fold(group, last + 1, x.size, T(0), add, plus);
      if (group.rank() == 0)
        x[j] = x[j] - sum;
    }
    swap_rows(last);
  }
}

} // namespace indefinite_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Sytrf<T> &op) {
  using namespace indefinite_impl;
  const Int n = op.half.rows();
  const auto pivots = op.pivots();
  Int info = 0;
  for (Int k = 0; k < n;) {
    const Matrix<T> a = op.lower().block(k, k, n - k, n - k);
    const Pivot pivot =
        choose_pivot(group, a.column(0), op.symmetry, pivots.is_reversed, [&](Int j) {
          return
              [=, &op](Offset i) { return mirrored_value(lower_triangle(a), op.symmetry, i, j); };
        });
    group.sync();
    interchange(group, a, op.symmetry, pivot.width - 1, pivot.partner);
    group.sync();
    if (!pivot.is_zero)
      eliminate(group, a, op.symmetry, pivot.width);
    info = pivot.is_zero && info == 0 ? pivots.place(k) + 1 : info;
    if (group.rank() == 0) {
      pivots.set(k, pivot.width, k + pivot.partner);
      for (Int j = 0; j < pivot.width; ++j)
        a(j, j) = on_diagonal(op.symmetry, by_parts(a(j, j)));
    }
    k += pivot.width;
  }
  group.sync();
  return info;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Sytrs<T> &op) {
  for_each_line(group, op.b.cols,
                prefers_wave_per_line(group, op.b.cols, op.b.rows, op.b.row_stride),
                [&](const auto &part, Int j) {
                  indefinite_impl::solve_column(part, op, op.rows().column(j));
                });
  return 0;
}

} // namespace mgpu

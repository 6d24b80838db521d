// geqp3 by a group. Each step takes the columns' norms anew as it reflects them, and so needs
// neither workspace nor downdating.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/qr/pivoted_qr.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu {
namespace qr_impl {

template <ThreadGroup Group, class T>
__device__ void swap_columns(const Group &group, const Geqp3<T> &op, Int one, Int other) {
  if (one == other)
    return;
  for_each_index(group, 0, op.a.rows, [&](Offset i) { swap(op.a(i, one), op.a(i, other)); });
  if (group.rank() == 0)
    swap(op.columns[one], op.columns[other]);
  group.sync();
}

// Numbers the columns, and returns how many are fixed. Those are negative until they have moved.
template <ThreadGroup Group, class T>
__device__ Int move_fixed_columns(const Group &group, const Geqp3<T> &op) {
  for_each_index(group, 0, op.a.cols,
                 [&](Offset j) { op.columns[j] = Int(op.columns[j] != 0 ? -1 - j : 1 + j); });
  group.sync();
  Int fixed = 0;
  for (Int j = 0; j < op.a.cols; ++j)
    if (op.columns[j] < 0) {
      group.sync();
      swap_columns(group, op, fixed++, j);
    }
  group.sync();
  for_each_index(group, 0, fixed, [&](Offset j) { op.columns[j] = -op.columns[j]; });
  group.sync();
  return fixed;
}

// x = H x. Returns the norm of x from element `first` on.
template <ThreadGroup Group, class T>
__device__ Real<T> reflect_and_measure(const Group &group, const Reflector<T> &h, Vector<T> x,
                                       Int first) {
  struct Elements {
    T v, x;
  };
  const auto walk = [&](auto use) {
    read_ahead<is_thread<Group> ? 1 : 4, Offset>(
        group.rank(), x.size, group.size(),
        [&](Offset i) { return Elements{i > 0 ? by_parts(h.v[i]) : T(1), by_parts(x[i])}; }, use);
  };
  const bool reflects = h.tau != T(0);
  T factor(0);
  if (reflects) {
    walk([&](Offset, const Elements &read) {
      factor = multiply_add(conjugate(read.v), read.x, factor);
    });
    factor = -h.tau * group.reduce(factor, plus);
  }
  SumOfSquares<Real<T>> squares;
  walk([&](Offset i, const Elements &read) {
    const T element = select(reflects, multiply_add(read.v, factor, read.x), read.x);
    if (reflects && i < x.size)
      x[i] = by_parts(element);
    squares = squares.with(select(first <= i && i < x.size, element, T(0)));
  });
  return group.reduce(squares, plus).root();
}

// On a whole GPU, long columns get a block each, and a few very long ones all threads in turn.
template <ThreadGroup Group, class T, class Visit>
__device__ void for_each_column(const Group &group, Matrix<T> a, Visit visit) {
  if constexpr (requires { group.block(); })
    if (const int threads = group.block().size();
        !group.reference && a.rows >= 2 * threads && a.rows > a.cols / 2) {
      if (a.rows / (16 * threads) > a.cols)
        for (Int j = 0; j < a.cols; ++j)
          visit(group, j);
      else
        for (Int j = group.rank() / threads; j < a.cols; j += group.size() / threads)
          visit(group.block(), j);
      return group.sync();
    }
  for_each_line(group, a.cols, prefers_wave_per_line(group, a.cols, a.rows, a.row_stride), visit);
}

} // namespace qr_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Geqp3<T> &op) {
  const Matrix<T> a = op.a;
  const Int fixed = qr_impl::move_fixed_columns(group, op);
  Reflector<T> previous{a.column(0), T(0)};
  for (Int k = 0; k <= op.taus.size; ++k) {
    ArgmaxCandidate<Real<T>> best;
    const Int top = max(k - 1, 0);
    const Matrix<T> rest = a.block(top, k, a.rows - top, a.cols - k);
    qr_impl::for_each_column(group, rest, [&](const auto &part, Int j) {
      best = best.or_better(
          {qr_impl::reflect_and_measure(part, previous, rest.column(j), k - top), k + j});
    });
    if (k == op.taus.size)
      break;
    if (k >= fixed)
      qr_impl::swap_columns(group, op, k, argmax(group, best).index);
    const Reflection<T> step = generate_reflector(group, a.column(k).from(k));
    if (group.rank() == 0) {
      a(k, k) = by_parts(step.beta);
      op.taus[k] = by_parts(step.h.tau);
    }
    previous = step.h.adjoint();
  }
  return 0;
}

} // namespace mgpu

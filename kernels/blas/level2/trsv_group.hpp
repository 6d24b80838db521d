// Substitution by a thread, wave or team. All three variants subtract in the same order, and so
// give the same bits. None keeps a row in each lane, as forward_substitute does, since the order
// and the bandwidth are not bounded here.
#pragma once

#include "kernels/blas/level2/trsv.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu {
namespace level2_impl {

// A triangle whose rows and columns are numbered by the step that solves them, which makes it a
// lower one.
template <class T> struct Substitution {
  const Band<const T> &a;

  __device__ Offset row(Offset step) const { return a.is_lower() ? step : a.rows() - 1 - step; }
  __device__ Int reach() const { return max(a.below, a.above); }

  __device__ T subtract(T sum, Offset step, Offset earlier, T solved) const {
    return multiply_add(-a.value(row(step), row(earlier)), solved, sum);
  }
  __device__ T finish(T sum, Offset step) const {
    return a.unit ? sum : divide(sum, a.value(row(step), row(step)));
  }

  // By one thread, for an order that the link knows.
  template <int Order> __device__ void solve_in_registers(Vector<T> x) const {
    T solved[Order];
#pragma unroll
    for (int i = 0; i < Order; ++i) {
      if (i >= x.size)
        break;
      T sum = by_parts(x[row(i)]);
#pragma unroll
      for (int k = 0; k < i; ++k)
        sum = subtract(sum, i, k, solved[k]);
      solved[i] = finish(sum, i);
      x[row(i)] = by_parts(solved[i]);
    }
  }

  // By rows: a dot product for each unknown.
  __device__ void solve_by_thread(Vector<T> x) const {
    for (Int i = 0; i < x.size; ++i) {
      T sum = by_parts(x[row(i)]);
      for (Int k = reach() == unbounded ? 0 : max(0, i - reach()); k < i; ++k)
        sum = subtract(sum, i, k, x[row(k)]);
      x[row(i)] = finish(sum, i);
    }
  }

  // By columns: the group subtracts each solved unknown from all later rows.
  template <ThreadGroup Group>
  __device__ void solve_by_group(const Group &group, Matrix<T> b) const {
    for (Int k = 0; k < b.rows; ++k) {
      if (!a.unit) {
        for_each_index(group, 0, b.cols, [&](Offset j) { b(row(k), j) = finish(b(row(k), j), k); });
        group.sync();
      }
      for_each_element(group, min(b.rows - k - 1, reach()), b.cols, [&](Offset later, Offset j) {
        T &element = b(row(k + 1 + later), j);
        element = subtract(element, k + 1 + later, k, b(row(k), j));
      });
      group.sync();
    }
  }
};

template <ThreadGroup Group, class T>
__device__ Int substitute(const Group &group, const Trsv<T> &op) {
  const Substitution<T> substitution{op.a};
  if (!is_thread<Group> && op.b.cols < group.size() / 2 && substitution.reach() > 2) {
    substitution.solve_by_group(group, op.b);
  } else {
    for_each_index(group, 0, op.b.cols,
                   [&](Offset j) { substitution.solve_by_thread(op.b.column(j)); });
    group.sync();
  }
  return 0;
}

} // namespace level2_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Trsv<T> &op) {
  if constexpr (is_thread<Group> && register_order<T> > 0)
    if (is_known_to_fit_registers<T>(op.b.rows) && op.a.is_full_triangle()) {
      for (Int j = 0; j < op.b.cols; ++j)
        level2_impl::Substitution<T>{op.a}.template solve_in_registers<register_order<T>>(
            op.b.column(j));
      return 0;
    }
  return level2_impl::substitute(group, op);
}

} // namespace mgpu

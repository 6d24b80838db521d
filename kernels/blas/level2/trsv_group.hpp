// Substitution by a thread, wave or team. All variants subtract in the same order.
#pragma once

#include "kernels/blas/level2/trsv.hpp"
#include "kernels/blas/triangular/triangle_by_lanes.hpp"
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

  // By one thread, for sizes that the link knows. All loads come before the stores, which may alias
  // them, and whose lines would leave the cache half written.
  template <int Order, int Cols> __device__ void solve_in_registers(Matrix<T> b) const {
    RegisterMatrix<T, Order, Cols> x;
    x.load(a.is_lower() ? b : b.upside_down());
#pragma unroll
    for (int i = 0; i < Order; ++i) {
      if (i >= b.rows)
        break;
#pragma unroll
      for (int j = 0; j < Cols; ++j) {
#pragma unroll
        for (int k = 0; k < i; ++k)
          x.at[i][j] = subtract(x.at[i][j], i, k, x.at[k][j]);
        x.at[i][j] = finish(x.at[i][j], i);
      }
    }
    x.store(a.is_lower() ? b : b.upside_down());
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

  // Right-looking in blocks, each of which a wave solves for a column with a row in each lane.
  template <ThreadGroup Group>
  __device__ void solve_by_group(const Group &group, Matrix<T> b) const {
    const int lanes = min(target::wave_size(), group.size()), waves = group.size() / lanes;
    const int own_wave = group.rank() / lanes;
#pragma nounroll
    for (Int top = 0, end = 0; top < b.rows; top = end) {
      end = top + min<Int>(lanes, b.rows - top);
#pragma nounroll
      for (Offset j = own_wave; j < b.cols && own_wave < waves; j += waves)
        solve_block(group.wave(), b.column(j), top, end);
      group.sync();
      if (end == b.rows)
        return;
      for_each_element(group, min(b.rows - end, reach()), b.cols, [&](Offset later, Offset j) {
        const Offset i = end + later;
        const auto add = [&](T sum, Offset k) { return subtract(sum, i, k, b(row(k), j)); };
        b(row(i), j) = walk_range<64 / sizeof(T)>({0, 1}, max<Offset>(top, i - reach()), end,
                                                  by_parts(b(row(i), j)), add);
      });
      group.sync();
    }
  }

private:
  __device__ void solve_block(const auto &wave, Vector<T> x, Int top, Int end) const {
    const Int i = top + min<Int>(wave.rank(), end - top - 1);
    const auto is_in_row = [&](Int k) { return k < i && i - k <= reach(); };
    T own = by_parts(x[row(i)]);
    const T diagonal = a.unit ? T(1) : a.value(row(i), row(i));
    read_ahead<32 / sizeof(T), Int>(
        top, end, 1, [&](Int k) { return is_in_row(k) ? by_parts(a(row(i), row(k))) : T(0); },
        [&](Int k, const T &element) {
          if (k >= end)
            return;
          const T sum = wave.broadcast(own, int(k - top));
          const T solved = a.unit ? sum : divide(sum, wave.broadcast(diagonal, int(k - top)));
          own = select(is_in_row(k), multiply_add(-a.matrix.as_read(element), solved, own),
                       select(k == i, solved, own));
        });
    if (wave.rank() < end - top)
      x[row(i)] = by_parts(own);
  }
};

// As solve_in_registers, for a b that a thread holds through several steps.
template <bool IsLower, class T, int Order, int Cols>
__device__ void substitute_held(const Band<const T> &a, RegisterMatrix<T, Order, Cols> &x) {
  constexpr auto row = [](int step) { return IsLower ? step : Order - 1 - step; };
#pragma unroll
  for (int step = 0; step < Order; ++step) {
    const int i = row(step);
    if (i >= a.rows())
      continue;
#pragma unroll
    for (int earlier = 0; earlier < step; ++earlier)
      if (const int k = row(earlier); k < a.rows())
#pragma unroll
        for (int j = 0; j < Cols; ++j)
          x.at[i][j] = multiply_add(-a.matrix.value(i, k), x.at[k][j], x.at[i][j]);
    if (!a.unit)
#pragma unroll
      for (int j = 0; j < Cols; ++j)
        x.at[i][j] = divide(x.at[i][j], a.matrix.value(i, i));
  }
}

template <ThreadGroup Group, class T>
__device__ Int substitute(const Group &group, const Trsv<T> &op) {
  const Substitution<T> substitution{op.a};
  if constexpr (GroupOfLanes<Group>)
    if (const FullWaves waves(group); op.b.cols > 1 && TriangleByLanes<T>::fits(waves, op.a)) {
      TriangleByLanes<T>(waves, op.a).solve(op.b);
      return group.sync(), 0;
    }
  if (!is_thread<Group> &&
      op.b.cols < min(group.size() / 2, 4 * divide_up(group.size(), target::wave_size()))) {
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
      constexpr int order = register_order<T>;
      const level2_impl::Substitution<T> substitution{op.a};
      if (op.b.empty())
        return 0;
      if (is_known_to_fit_registers<T>(op.b.cols))
        substitution.template solve_in_registers<order, order>(op.b);
      else
        for (Int j = 0; j < op.b.cols; ++j)
          substitution.template solve_in_registers<order, 1>(as_matrix(op.b.column(j)));
      return 0;
    }
  return level2_impl::substitute(group, op);
}

} // namespace mgpu

// LU by a thread, wave or team.
#pragma once

#include "kernels/lapack/lu/getrf_rows.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu {
namespace lu_impl {

// Right-looking LU by one thread that holds the whole matrix, which has no side above Order. Rows
// are swapped by selects, since a run-time index would move them to scratch memory.
template <int Order, class T> __device__ Int factor_in_registers(const Getrf<T> &op) {
  RegisterMatrix<T, Order, Order> a;
  a.load(op.a);
  Int info = 0;
  Int pivots[Order] = {};
#pragma unroll
  for (int k = 0; k < Order; ++k) {
    if (k >= op.pivot_count())
      break;
    Real<T> best = abs1(a.at[k][k]);
    int row = k;
#pragma unroll
    for (int i = k + 1; i < Order; ++i) {
      const Real<T> magnitude = abs1(a.at[i][k]);
      const bool wins = i < op.a.rows && exceeds(magnitude, best);
      best = wins ? magnitude : best;
      row = wins ? i : row;
    }
    pivots[k] = row + 1;
    info = best == 0 && info == 0 ? k + 1 : info;
#pragma unroll
    for (int i = k + 1; i < Order; ++i)
#pragma unroll
      for (int j = 0; j < Order; ++j)
        swap_if(i < op.a.rows && i == row, a.at[k][j], a.at[i][j]);

    const Divisor<T> over_pivot = pivot_divisor(a.at[k][k]);
#pragma unroll
    for (int i = k + 1; i < Order; ++i) {
      a.at[i][k] = over_pivot(a.at[i][k]);
#pragma unroll
      for (int j = k + 1; j < Order; ++j)
        a.at[i][j] = multiply_add(-a.at[i][k], a.at[k][j], a.at[i][j]);
    }
  }
  a.store(op.a);
#pragma unroll
  for (int k = 0; k < Order; ++k)
    if (k < op.pivot_count())
      op.pivots[k] = pivots[k];
  return info;
}

// Blocked right-looking LU, whose trailing updates go to gemm.
template <ThreadGroup Group, class T>
__device__ Int factor_by_panels(const Group &group, const Getrf<T> &op) {
  constexpr Int panel_width = 16;
  Int info = 0;
  for (Int first = 0; first < op.pivot_count();) {
    const Int count = min(panel_width, op.pivot_count() - first);
    const Int panel_info = factor_columns(group, op, first, count);
    info = info == 0 ? panel_info : info;
    run(group, op.solve_right(first, count, op.a.cols));
    run(group, op.subtract_right(first, count, op.a.cols));
    first += count;
  }
  return info;
}

} // namespace lu_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Getrf<T> &op) {
  if (op.a.empty())
    return 0;
  if constexpr (is_thread<Group> && register_order<T> > 0) {
    if (!group.reference && fits_registers<T>(max(op.a.rows, op.a.cols)))
      return lu_impl::factor_in_registers<register_order<T>>(op);
    return compute_reference(group, op); // panels would inline all of gemm
  } else {
    if constexpr (register_order<T> > 0)
      if (!group.reference && lu_impl::LeftLookingRowLu<Group, T>::suits(group, op.a))
        return lu_impl::LeftLookingRowLu<Group, T>(group, op).factor();
    // Up to 32 rows panels gain nothing, and a kernel that knows its size is then spared gemm's
    // registers.
    if (group.reference || op.a.rows <= 32)
      return compute_reference(group, op);
    return lu_impl::factor_by_panels(group, op);
  }
}

} // namespace mgpu

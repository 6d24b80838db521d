// Incomplete factorisations on a whole GPU: a check of the rows, and then factor_rows.hpp.
#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/sparse/incomplete/factor_rows.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {
namespace incomplete_impl {

// Checks the pattern and the plan, and finds the diagonal.
struct CheckRows : RowWork {
  Pattern a;
  Schedule schedule;
  FactorState *state;
  Unsigned *diagonals; // their places within the rows

  constexpr Int rows() const { return a.rows; }
  constexpr Offset length(Int row) const { return a.row(row).count; }

  template <class Group> __device__ bool run(const Group &group, RowTask task) const {
    const Entries entries = task.in(a.starts);
    const Int position = schedule.position_of(task.row);
    bool is_stale = schedule.row_at(position) != task.row;
    for_each_index(group, entries.first, entries.end(), [&](Offset at) {
      const Int column = a.columns.narrow(at);
      is_stale |= column < task.row && schedule.position_of(column) >= position;
      if (column == task.row)
        diagonals[task.row] = Unsigned(at - entries.first);
    });
    if (is_stale)
      state->is_stale = 1;
    if (const Int fault = fault_of_row(group, a, task.row, entries);
        fault != 0 && task.is_mine && group.rank() == 0)
      report_first(group, &state->fault, fault);
    return true;
  }
};

} // namespace incomplete_impl

MGPU_ROW_KERNELS(check, incomplete_impl::CheckRows)
MGPU_KERNEL(cut, solve_impl::CutTilesKernel<incomplete_impl::FactorWidths>)

template <class T> void plan(Queue &queue, const IncompleteFactors<T> &given, Int *info) {
  using namespace incomplete_impl;
  const Int m = given.a.rows;
  if (m == 0)
    return;
  if (queue.reference)
    return launch_as_grid(queue, given, info);
  // In their own order, the rows in flight may all lie on one chain.
  const Workspace<Int> own_plan(queue, given.plan ? 0 : Schedule::plan_length(m), Contents::any);
  IncompleteFactors<T> op = given;
  if (!given.plan) {
    enqueue(queue, PlanLevels{op.a, false, own_plan.data()});
    op.plan = own_plan.data();
  }
  const Workspace<FactorState> state(queue, 1);
  const Workspace<Unsigned> diagonals(queue, m, Contents::any);
  launch_by_rows(queue, CheckRows{{}, op.a, {m, false, op.plan}, state.data(), diagonals.data()},
                 op.a.entries);
  if (op.is_cholesky)
    launch_factors<true>(queue, op, state.data(), diagonals.data(), info);
  else
    launch_factors<false>(queue, op, state.data(), diagonals.data(), info);
}

MGPU_KERNEL(reference, GridKernel<IncompleteFactors<Scalar>>)
MGPU_KERNEL(lu, incomplete_impl::FactorKernel<Scalar, false>)
MGPU_KERNEL(cholesky, incomplete_impl::FactorKernel<Scalar, true>)

} // namespace mgpu

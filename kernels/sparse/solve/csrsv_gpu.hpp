// The sparse triangular solve on a whole GPU. The sweep leaves x alone, and a last kernel copies
// the solution there unless the matrix is singular. A transposed solve first transposes the matrix.
#pragma once

#include "kernels/numerics/divisor.hpp"
#include "kernels/operation/branch.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/convert/reordered.hpp"
#include "kernels/sparse/solve/csrsv_group.hpp"
#include "kernels/sparse/solve/planned_sweep.hpp"

namespace mgpu {
namespace solve_impl {

template <class T> struct Substitution {
  using Value = T;
  static constexpr int nothing = 0;
  static constexpr auto combine = plus;

  const T *values;
  Matrix<T> x;
  bool is_unit;

  constexpr T factor(Offset at) const { return by_parts(values[at]); }
  static constexpr T add(T sum, T factor, T known) { return multiply_add(factor, known, sum); }
  constexpr bool has_diagonal() const { return !is_unit; }
  __device__ auto prepare(Int row, Int column, T diagonal) const {
    return solver_for(by_parts(x(row, column)), diagonal);
  }
  __device__ auto solver_for(T given, T diagonal) const {
    return [given = by_parts(given), is_unit = is_unit,
            divisor = Divisor<T>::of(select(is_unit, T(1), diagonal))](T sum) {
      return select(is_unit, given - sum, divisor(given - sum));
    };
  }
};

template <class T> struct TakeSolutionKernel : LooseGridKernel {
  Sweep<Substitution<T>> sweep;
  Int *info;

  template <Gpu> __device__ void run() const {
    const Matrix<T> &x = sweep.rule.x;
    // Neighbours take a few columns of a row, whose posted values are neighbours too.
    const int across = x.row_stride == 1 ? power_of_two_for(x.cols, 4) : x.cols;
    if (const Int row = sweep.state->singular_row; row == 0)
      for_each_element(LooseGrid(), x.rows * across, divide_up<Int>(x.cols, across),
                       [&](Offset place, Offset group) {
                         const Int i = Int(place) / across,
                                   j = Int(group) * across + Int(place) % across;
                         if (j < x.cols)
                           x(i, j) = sweep.result(i, j);
                       });
    else if (info && LooseGrid().rank() == 0)
      *info = row;
  }
};

// A thread for each row and each entry of the transpose. No part of the plan is used unchecked.
template <class T> struct TransposeByPlanKernel : LooseGridKernel {
  TransposeByPlan<T> op;
  Int *info;

  template <Gpu> __device__ void run() const {
    const Pattern &a = op.solve.a.pattern;
    const auto plan = TransposedPattern<const Int>::in(op.solve.plan, a);
    const Offset count = a.end_entry() - a.first_entry();
    bool is_right = true;
    for_each_index(LooseGrid(), 0, Offset(a.rows) + 1, [&](Offset i) {
      const Int start = plan.starts[i];
      is_right &=
          (i > 0 ? start >= plan.starts[i - 1] : start == 0) && (i < a.rows || start == count);
      op.result.starts.set(i, start);
    });
    for_each_index(LooseGrid(), 0, count, [&](Offset at) {
      const auto row = Int(min(Unsigned(plan.rows[at]), Unsigned(a.rows - 1)));
      const Int before = plan.rows[max<Offset>(at - 1, 0)];
      const Offset source = max(a.first_entry(), min<Offset>(plan.sources[at], a.entries - 1));
      const T value = by_parts(op.solve.a.values[source]);
      const Int column = a.columns.narrow(source);
      const Entries of_row = a.row(row);
      const Int first = plan.starts[column], end = plan.starts[column + 1];
      is_right &= row == plan.rows[at] && of_row.first <= source && source < of_row.end() &&
                  at < end && (at == first || (at > first && before < row));
      op.result.columns.set(at, row);
      op.result.values[at] = op.solve.applied(value);
    });
    if (!is_right)
      *info = 1;
  }
};

template <class T>
void solve_in_panels(Queue &queue, const Pattern &a, const T *values, const Schedule &schedule,
                     const Csrsv<T> &op, Int *info) {
  constexpr Offset most_bytes = 1 << 30;
  const auto panel = Int(max<Offset>(1, most_bytes / sizeof(WriteOnce<T>) / a.rows));
  for (Offset first = 0; first < op.x.cols; first += panel) {
    const Matrix<T> x =
        op.x.block(0, Int(first), a.rows, Int(min<Offset>(panel, op.x.cols - first)));
    const Swept<Substitution<T>> swept(queue, {values, x, op.a.is_unit}, a, schedule, x.cols);
    if (schedule.plan)
      sweep_with_plan(queue, swept);
    else
      swept.sweep_without_plan(queue);
    queue.launch(TakeSolutionKernel<T>{{}, swept.kernel, info},
                 LooseGrid::blocks_for(Offset(x.rows) * x.cols));
  }
}

} // namespace solve_impl

MGPU_KERNEL(cut, solve_impl::CutTilesKernel<RowWidths>)

template <class T> void plan(Queue &queue, const TransposeByPlan<T> &op, Int *info) {
  const Pattern &a = op.solve.a.pattern;
  queue.launch(solve_impl::TransposeByPlanKernel<T>{{}, op, info},
               LooseGrid::blocks_for(max<Offset>(a.rows, a.entries)));
}

template <class T> void plan(Queue &queue, const Csrsv<T> &op, Int *info) {
  if (op.x.empty())
    return;
  if (queue.reference)
    return launch_as_grid(queue, Reference<Csrsv<T>>{op, op.breadth()}, info);
  const Pattern &a = op.a.pattern;
  Schedule schedule{a.rows, op.a.is_upper == op.gathers(), op.plan, !op.gathers()};
  if (op.gathers())
    return solve_impl::solve_in_panels(queue, a, op.a.values, schedule, op, info);
  const Reordered<T> transposed(queue, op.transpose, a, op.a.values);
  if (op.plan_length >= TransposedPattern<Int>::plan_length(a.rows, a.entries)) {
    schedule = {a.rows, schedule.is_upper, TransposedPattern<const Int>::in(op.plan, a).levels};
    StepsOfQueue then{queue, nullptr};
    branch(
        then, TransposeByPlan<T>{op, transposed.step().result}, [](StepsOfQueue &) {},
        [&](StepsOfQueue &stale) { stale(transposed.step()); });
  } else {
    enqueue(queue, transposed.step());
  }
  solve_impl::solve_in_panels(queue, transposed.pattern(), transposed.values(), schedule, op, info);
}

template <ThreadGroup Group, class T>
__device__ Int compute_reference(Group group, const Csrsv<T> &op) {
  group.reference = true;
  return compute(group, op);
}

MGPU_KERNEL(reference, GridKernel<Reference<Csrsv<Scalar>>>)
MGPU_KERNEL(sweep, solve_impl::SweepKernel<solve_impl::Substitution<Scalar>>)
MGPU_KERNEL(forget, solve_impl::ForgetSweepKernel<solve_impl::Substitution<Scalar>>)
MGPU_KERNEL(wide, solve_impl::WideSweepKernel<solve_impl::Substitution<Scalar>, 1>)
MGPU_KERNEL(wide_columns,
            solve_impl::WideSweepKernel<solve_impl::Substitution<Scalar>,
                                        solve_impl::wide_columns<solve_impl::Substitution<Scalar>>>)
MGPU_KERNEL(columns, solve_impl::ColumnsSweepKernel<solve_impl::Substitution<Scalar>>)
MGPU_KERNEL(transpose, solve_impl::TransposeByPlanKernel<Scalar>)
MGPU_KERNEL(solution, solve_impl::TakeSolutionKernel<Scalar>)

} // namespace mgpu

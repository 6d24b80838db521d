// The sparse triangular solve on a whole GPU. The sweep leaves x alone, and a last kernel copies
// the solution there unless the matrix is singular. A transposed solve first transposes the matrix.
#pragma once

#include "kernels/numerics/divisor.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/sparse/convert/reordered.hpp"
#include "kernels/sparse/solve/csrsv_group.hpp"
#include "kernels/sparse/solve/swept.hpp"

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
    return [given = by_parts(x(row, column)), is_unit = is_unit,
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
    // Neighbours take a few columns of a row, whose mailboxes are neighbours too.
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

template <class T>
void solve_in_panels(Queue &queue, const Pattern &a, const T *values, const Schedule &schedule,
                     const Csrsv<T> &op, Int *info) {
  constexpr Offset most_bytes = 1 << 30;
  const auto panel = Int(max<Offset>(1, most_bytes / sizeof(Mailbox<T>) / a.rows));
  for (Offset first = 0; first < op.x.cols; first += panel) {
    const Matrix<T> x =
        op.x.block(0, Int(first), a.rows, Int(min<Offset>(panel, op.x.cols - first)));
    const Swept<Substitution<T>> swept(queue, {values, x, op.a.is_unit}, a, schedule, x.cols);
    queue.launch(TakeSolutionKernel<T>{{}, swept.sweep, info},
                 LooseGrid::blocks_for(Offset(x.rows) * x.cols));
  }
}

} // namespace solve_impl

template <class T> void plan(Queue &queue, const Csrsv<T> &op, Int *info) {
  if (op.x.empty())
    return;
  if (queue.reference)
    return launch_as_grid(queue, Reference<Csrsv<T>>{op, op.breadth()}, info);
  const Schedule schedule{op.x.rows, op.a.is_upper == op.gathers(), op.plan, !op.gathers()};
  if (op.gathers())
    return solve_impl::solve_in_panels(queue, op.a.pattern, op.a.values, schedule, op, info);
  const Reordered<T> transposed(queue, op.transpose, op.a.pattern, op.a.values);
  solve_impl::solve_in_panels(queue, transposed.pattern(), transposed.values(), schedule, op, info);
}

template <ThreadGroup Group, class T>
__device__ Int compute_reference(Group group, const Csrsv<T> &op) {
  group.reference = true;
  return compute(group, op);
}

MGPU_KERNEL(reference, GridKernel<Reference<Csrsv<Scalar>>>)
MGPU_KERNEL(sweep, solve_impl::SweepKernel<solve_impl::Substitution<Scalar>>)
MGPU_KERNEL(cut, solve_impl::CutTilesKernel<solve_impl::Substitution<Scalar>>)
MGPU_KERNEL(solution, solve_impl::TakeSolutionKernel<Scalar>)

} // namespace mgpu

// A whole GPU solves the whole tridiagonal problem, which takes little beside the reduction. It
// transforms back the vectors that may be wanted, and a last kernel picks those that are.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/lapack/selected_eigen/selected.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace selected_impl {

template <class T> struct PickKernel : LooseGridKernel {
  SelectedEigen<T> op;
  Matrix<const T> vectors;
  const Real<T> *values;
  const Int *info;

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    const Int n = op.a.rows();
    const Span wanted = *info == 0 ? op.selection.among({values, n, 1}) : Span{0, 0};
    const Int skipped = wanted.first - op.selection.possible(n).first;
    for_each_index(grid, 0, *info == 0 ? wanted.count : n,
                   [&](Offset k) { op.values[k] = values[wanted.first + k]; });
    for_each_element(grid, vectors.empty() ? 0 : n, wanted.count,
                     [&](Offset i, Offset k) { op.z(i, k) = by_parts(vectors(i, skipped + k)); });
    op.clear_reports(grid, wanted.count);
    if (grid.rank() == 0)
      *op.found = wanted.count;
  }
};

} // namespace selected_impl

template <class T> void plan(Queue &queue, const SelectedEigen<T> &op, Int *info) {
  const Int n = op.a.rows();
  const Span possible = op.selection.possible(n);
  const Int *const outer_condition = queue.skip_if;
  StepsOfQueue then{queue, info};
  const Workspace<Real<T>> values(queue, n, Contents::any);
  const MatrixWorkspace<T> z(then, n, op.z.empty() ? 0 : possible.count);
  if (n > 0)
    eigen_impl::solve_by_blocks(then, op.a, {values.data(), n, 1}, z.matrix, possible.first);
  if (!op.factor.empty())
    transform_back(then, PencilVectors<T>{op.pencil, op.factor, z.matrix});
  queue.skip_if = outer_condition;
  queue.launch(selected_impl::PickKernel<T>{{}, op, z.matrix, values.data(), info},
               LooseGrid::blocks_for(1 + Offset(n) * (z.matrix.cols / 4 + 1)));
}

MGPU_KERNEL(pick, selected_impl::PickKernel<Scalar>)

} // namespace mgpu

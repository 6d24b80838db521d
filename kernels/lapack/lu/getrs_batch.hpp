#pragma once

#include "kernels/blas/triangular/small_solve.hpp"
#include "kernels/lapack/lu/getrs.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {

template <class T> constexpr SmallSolve<T> in_one_pass(const Getrs<T> &op) {
  return {op.lower(), op.upper(), op.b,
          op.transpose == Transpose::none ? Pivoting::before : Pivoting::after, op.pivots};
}

template <class T> void plan(Queue &queue, const Batch<Getrs<T>> &batch, Int *infos) {
  StepsOfBatch then{queue, batch.problems, infos};
  const Getrs<T> &op = batch.model;
  const SmallSolve<T> both = in_one_pass(op);
  const auto solve = [&](Band<const T> a, Pivoting its_swaps) {
    const Pivoting pivoting = both.pivoting == its_swaps ? its_swaps : Pivoting::none;
    return ScaledTrsv<T>{T(1), a, op.b, pivoting, op.pivots};
  };
  const ScaledTrsv<T> lower = solve(op.lower(), Pivoting::before);
  const bool takes_swaps = op.b.rows <= lower.block_order() && !lower.is_faster_by_tiles();
  if (takes_swaps ? both.beats_two_passes() : both.busy_threads() >= 32) {
    then(both);
  } else if (takes_swaps) {
    then(lower);
    then(solve(op.upper(), Pivoting::after));
  } else {
    op.steps(then);
  }
}

} // namespace mgpu

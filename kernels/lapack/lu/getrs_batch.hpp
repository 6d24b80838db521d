#pragma once

#include "kernels/blas/triangular/small_solve.hpp"
#include "kernels/lapack/lu/getrs.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {

template <class T> constexpr SmallSolve<T> in_one_pass(const Getrs<T> &op) {
  return {T(1),       op.lower(),
          op.b,       true,
          op.upper(), op.transpose == Transpose::none ? Pivoting::before : Pivoting::after,
          op.pivots};
}

template <class T> void plan(Queue &queue, const Batch<Getrs<T>> &batch, Int *infos) {
  StepsOfBatch then{queue, batch.problems, infos};
  if (SmallSolve<T>::suits(batch.model.b))
    then(in_one_pass(batch.model));
  else
    batch.model.steps(then);
}

} // namespace mgpu

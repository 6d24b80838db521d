#pragma once

#include "kernels/blas/triangular/small_solve.hpp"
#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/blas/triangular/trsm.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {

// A tile has room for 32 columns or more, and so wastes most of its work on a few.
template <class T> void plan(Queue &queue, const Batch<Trsm<T>> &batch, Int *infos) {
  const Trsm<T> &op = batch.model;
  StepsOfBatch then{queue, batch.problems, infos};
  if (op.alpha != T(0) && op.b.rows <= 32 && SmallSolve<T>::suits(op.b))
    then(SmallSolve<T>{op.alpha, op.a, op.b});
  else if (op.alpha != T(0) && op.b.cols >= (op.b.rows > 32 ? 8 : 24))
    then(TriangleTiles<T>{TileWork::solve, op.alpha, op.a, op.b});
  else
    op.steps(then);
}

} // namespace mgpu

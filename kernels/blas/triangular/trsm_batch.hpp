#pragma once

#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/blas/triangular/trsm.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Batch<Trsm<T>> &batch, Int *infos) {
  const Trsm<T> &op = batch.model;
  StepsOfBatch then{queue, batch.problems, infos};
  const ScaledTrsv<T> in_one_pass{op.alpha, op.a, op.b};
  if (op.alpha != T(0) && in_one_pass.is_faster_by_tiles())
    then(TriangleTiles<T>{TileWork::solve, op.alpha, op.a, op.b});
  else if (op.alpha != T(0) && op.b.rows <= in_one_pass.block_order())
    then(in_one_pass);
  else if (scaling_leaves_work(then, op.alpha, op.b))
    op.by_halves(then, in_one_pass.block_order(), [&](Trsv<T> block) { then(block); });
}

} // namespace mgpu

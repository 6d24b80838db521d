#pragma once

#include "kernels/blas/triangular/small_solve.hpp"
#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/blas/triangular/trsm.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Batch<Trsm<T>> &batch, Int *infos) {
  const Trsm<T> &op = batch.model;
  StepsOfBatch then{queue, batch.problems, infos};
  // Complex rows take too many registers for the steps, and few columns too few threads elsewhere.
  const Int most_streamed = op.b.rows <= 24 ? 4 : op.b.rows <= 32 || op.b.rows > 52 ? 8 : 16;
  if (is_complex<T> && op.alpha != T(0) && op.b.rows > 20 &&
      op.b.rows <= StreamedSolve<T>::largest_order && op.b.cols <= most_streamed)
    return then(StreamedSolve<T>{op.alpha, op.a, op.b});
  const bool is_small = op.b.rows <= 32, is_single = sizeof(Real<T>) == 4;
  // The steps are then one coalesced pass with a row in each lane, and few shuffles for an element.
  // With few columns, that also repays a pass for alpha.
  const bool suits_lanes =
      is_small && !is_complex<T> &&
      ((op.alpha == T(1) && op.b.row_stride == 1) || op.b.cols <= (is_single ? 24 : 12));
  if (op.alpha == T(0) || suits_lanes)
    return op.steps(then);
  const bool fills_half_a_tile = is_single && op.b.rows <= 44 && op.b.cols >= 32;
  if ((is_small || fills_half_a_tile) && SmallSolve<T>::suits(op.b))
    return then(SmallSolve<T>{op.alpha, op.a, op.b});
  // A tile wastes most of its work on fewer.
  const Int least_columns = sizeof(T) == 16 ? 9 : is_complex<T> ? 16 : 32;
  const bool just_passes_a_tile =
      sizeof(T) == 4 && op.b.rows > 64 && op.b.rows <= 160 && (op.b.rows - 1) % 64 < 32;
  if (op.b.cols >= least_columns && !just_passes_a_tile)
    return then(TriangleTiles<T>{TileWork::solve, op.alpha, op.a, op.b});
  op.steps(then);
}

} // namespace mgpu

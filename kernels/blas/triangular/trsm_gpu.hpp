// trsm and trmm on a whole GPU: chooses among the kernels for few columns, small triangles and
// tiles.
#pragma once

#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/blas/triangular/trsm.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Trsm<T> &op, Int * /*info*/) {
  StepsOfQueue then{queue, nullptr};
  const Int n = op.b.rows;
  if (queue.reference || op.alpha == T(0) || op.b.empty())
    return op.steps(then);
  const TriangleTiles<T> whole{TileWork::solve, op.alpha, op.a, op.b};
  if (n > 32 && n <= whole.order_in_shared_memory && op.b.cols > queue.processors)
    return enqueue(queue, whole);
  // trsv's kernels have the shortest chain, but read the triangle for each column.
  const Offset bytes = Offset(n) * op.b.cols * Offset(sizeof(T));
  if (op.b.cols <= 2 || bytes <= 2048 * queue.processors ||
      (n <= 32 && op.b.cols <= 64 * queue.processors)) {
    scaling_leaves_work(then, op.alpha, op.b);
    return then(Trsv<T>{op.a, op.b});
  }
  const Int block = queue.large_order<T>(); // above it, gemm's large tiles are faster
  if (n <= block)
    return enqueue(queue, whole);
  scaling_leaves_work(then, op.alpha, op.b);
  op.by_halves(then, block, [&](Trsv<T> part) {
    then(TriangleTiles<T>{TileWork::solve, T(1), part.a, part.b});
  });
}

template <class T> void plan(Queue &queue, const Trmm<T> &op, Int * /*info*/) {
  StepsOfQueue then{queue, nullptr};
  if (queue.reference || op.alpha == T(0) || op.b.empty())
    return op.steps(then);
  if (op.b.cols == 1) {
    scaling_leaves_work(then, op.alpha, op.b);
    return then(Trmv<T>{op.a, op.b});
  }
  op.by_halves(then, queue.large_order<T>(), op.alpha, [&](Trmv<T> part) {
    then(TriangleTiles<T>{TileWork::multiply, op.alpha, part.a, part.b});
  });
}

} // namespace mgpu

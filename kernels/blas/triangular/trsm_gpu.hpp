// trsm and trmm on a whole GPU: chooses among the kernels for few columns, small triangles and
// tiles.
#pragma once

#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/blas/triangular/trsm.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace triangular_impl {

// trsv's kernels have the shortest chain, but read the triangle for each column.
template <class T> Offset most_rows_for_trsv(const Queue &queue, Int cols) {
  return Offset(2048 / sizeof(T)) * queue.processors / cols;
}

// A link of the tiles' chain takes longer than two launches. So it pays to halve the triangle down
// to this order, for trsv or for shared memory, unless that is 0. Complex tiles have shorter links.
template <class T> Int leaf_order(const Queue &queue, Int cols) {
  const auto rounded_down = [](Offset order) { return power_of_two_for(order + 1, 1 << 30) / 2; };
  if (const Int for_trsv = rounded_down(most_rows_for_trsv<T>(queue, cols)); for_trsv >= 128)
    return for_trsv;
  return is_complex<T> ? 0 : rounded_down(TriangleTiles<T>::order_in_shared_memory);
}

} // namespace triangular_impl

template <class T> void plan(Queue &queue, const Trsm<T> &op, Int * /*info*/) {
  StepsOfQueue then{queue, nullptr};
  const Int n = op.b.rows;
  if (queue.reference || op.alpha == T(0) || op.b.empty())
    return op.steps(then);
  const TriangleTiles<T> whole{TileWork::solve, op.alpha, op.a, op.b};
  if ((n <= 16 || n > 32) && n <= whole.order_in_shared_memory && op.b.cols > queue.processors)
    return enqueue(queue, whole);
  if (op.b.cols <= 2 || n <= triangular_impl::most_rows_for_trsv<T>(queue, op.b.cols) ||
      (n <= 32 && op.b.cols <= 64 * queue.processors)) {
    scaling_leaves_work(then, op.alpha, op.b);
    return then(Trsv<T>{op.a, op.b});
  }
  if (const Int leaf = triangular_impl::leaf_order<T>(queue, op.b.cols); leaf > 0 && n > leaf) {
    scaling_leaves_work(then, op.alpha, op.b);
    return op.by_halves(then, leaf,
                        [&](Trsv<T> part) { plan(queue, Trsm<T>{T(1), part.a, part.b}, nullptr); });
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

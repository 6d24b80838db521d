// Row swaps on a whole GPU. A batch of swaps is composed into one permutation first, so that its
// elements move at once and not in a chain of dependent accesses.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/groups/grid.hpp"

namespace mgpu {

// Two threads for each swap of the batch: one fills its row, one its pivot's row.
template <class T> struct LaswpKernel {
  static constexpr int batch = 32, threads = 2 * batch, columns = 4;
  Laswp<T> op;

  static constexpr BlockShape shape(Gpu) { return {threads, batch * sizeof(Int)}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    Int *partner = static_cast<Int *>(target::block_memory<batch * sizeof(Int)>());
    const Int first_column = target::block_index() * columns;
    const Matrix<T> a = op.a.block(0, first_column, op.a.rows, op.a.cols - first_column);
    const int own = block.rank() % batch;
    for (Int left = op.count; left > 0; left -= batch) {
      const Int done = op.count - left, swaps = min(left, batch);
      if (block.rank() < swaps)
        partner[own] = op.partner_of(op.row_at_step(done + own));
      block.sync();

      Int to = 0, from = 0;
      if (own < swaps) {
        to = from = block.rank() < batch ? op.row_at_step(done + own) : partner[own];
        for (Int step = swaps - 1; step >= 0; --step) {
          const Int row = op.row_at_step(done + step), other = partner[step];
          from = from == row ? other : from == other ? row : from;
        }
      }
      T moved[columns] = {};
#pragma unroll
      for (int j = 0; j < columns; ++j)
        if (from != to && j < a.cols)
          moved[j] = by_parts(a(from, j));
      block.sync();
#pragma unroll
      for (int j = 0; j < columns; ++j)
        if (from != to && j < a.cols)
          a(to, j) = by_parts(moved[j]);
    }
  }
};

template <class T> void plan(Queue &queue, const Laswp<T> &op, Int * /*info*/) {
  if (op.count > 0)
    queue.launch(LaswpKernel<T>{op}, divide_up(op.a.cols, LaswpKernel<T>::columns));
}

MGPU_KERNEL(rows, LaswpKernel<Scalar>)

} // namespace mgpu

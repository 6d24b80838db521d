// Row swaps on a whole GPU. A batch of swaps is composed into one permutation first, so that its
// elements move at once and not in a chain of dependent accesses.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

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

// For a few swaps in very many columns, which would leave most threads of those blocks idle.
template <class T> struct SwapByColumnsKernel : LooseGridKernel {
  static constexpr int most_swaps = 8;
  Laswp<T> op;

  template <Gpu> __device__ void run() const {
    for_each_index(LooseGrid(), 0, op.a.cols, [&](Offset j) {
      for (Int step = 0; step < op.count; ++step)
        if (const Int row = op.row_at_step(step), other = op.partner_of(row); other != row)
          swap(op.a(row, j), op.a(other, j));
    });
  }
};

// Row `to` gets what row `from` had.
struct RowMove {
  Int to, from;
};

// Composes many swaps. Each thread follows one of their rows back through all of them.
template <class T> struct TraceSwapsKernel {
  static constexpr int threads = 128, batch = 1024;
  Laswp<T> op;
  Int move_count; // the swaps' own rows, and then perhaps their pivots' rows
  RowMove *moves;

  static constexpr BlockShape shape(Gpu) { return {threads, batch * sizeof(Int)}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    Int *partner = static_cast<Int *>(target::block_memory<batch * sizeof(Int)>());
    const Int own = target::block_index() * threads + block.rank();
    const Int to = own < op.count ? op.first + own : op.partner_of(op.first + own % op.count);
    Int from = to;
    for (Int done = (op.count - 1) / batch * batch; done >= 0; done -= batch) {
      const auto swaps = int(min<Int>(batch, op.count - done));
#pragma unroll
      for (int step = 0; step < batch; step += threads)
        partner[step + block.rank()] =
            op.partner_of(op.row_at_step(done + min(step + block.rank(), swaps - 1)));
      block.sync();
#pragma unroll 8
      for (int step = swaps - 1; step >= 0; --step) {
        const Int row = op.row_at_step(done + step), other = partner[step];
        from = from == row ? other : from == other ? row : from;
      }
      block.sync();
    }
    if (own < move_count)
      moves[own] = {to, from};
  }
};

// Gathers the moved rows in `a`, which is workspace, or scatters them from there. Two moves to one
// row store the same value.
template <class T, bool Gathers> struct MoveRows {
  Band<T> a;
  Matrix<T> swapped;
  const RowMove *moves;

  constexpr T &place(Offset i, Offset j) const {
    return Gathers ? a.matrix(i, j) : swapped(moves[i].to, j);
  }
  constexpr T value(Offset i, Offset j) const {
    return by_parts(Gathers ? swapped(moves[i].from, j) : a.matrix(i, j));
  }
};

template <class T> void swap_through_workspace(Queue &queue, const Laswp<T> &op) {
  const Int rows = op.is_closed ? op.count : 2 * op.count;
  const Int at_once = min<Int>(op.a.cols, max<Int>(1, queue.cached_elements<T>() / rows));
  const Workspace<RowMove> moves(queue, rows, Contents::any);
  const Workspace<T> memory(queue, size_t(rows) * at_once, Contents::any);
  queue.launch(TraceSwapsKernel<T>{op, rows, moves.data()},
               divide_up(rows, TraceSwapsKernel<T>::threads));
  const bool by_rows = op.a.row_stride != 1;
  for (Int first = 0, cols = 0; first < op.a.cols; first += cols) {
    cols = min(at_once, op.a.cols - first);
    const Matrix<T> moved{memory.data(), rows, cols, by_rows ? cols : 1, by_rows ? 1 : rows};
    const Matrix<T> swapped = op.a.block(0, first, op.a.rows, cols);
    launch_elementwise(queue, MoveRows<T, true>{whole(moved), swapped, moves.data()}, by_rows,
                       false);
    launch_elementwise(queue, MoveRows<T, false>{whole(moved), swapped, moves.data()}, by_rows,
                       false);
  }
}

template <class T> void plan(Queue &queue, const Laswp<T> &op, Int * /*info*/) {
  if (op.count <= 0 || op.a.cols == 0)
    return;
  if (op.count <= SwapByColumnsKernel<T>::most_swaps && op.a.cols >= 128 * queue.processors)
    return queue.launch(SwapByColumnsKernel<T>{{}, op}, LooseGrid::blocks_for(op.a.cols));
  if (op.count <= 4 * LaswpKernel<T>::batch)
    return queue.launch(LaswpKernel<T>{op}, divide_up(op.a.cols, LaswpKernel<T>::columns));
  constexpr Int most = 16384; // since the work of composing them grows with the square
  for (Int done = 0, count = 0; done < op.count; done += count) {
    count = min(most, op.count - done);
    const Int skipped = op.direction == Direction::forward ? done : op.count - done - count;
    swap_through_workspace<T>(queue,
                              {op.direction, op.pivots + Offset(skipped) * (op.pivot_stride - 1),
                               op.first + skipped, count, op.a, op.pivot_stride,
                               op.is_closed && count == op.count});
  }
}

MGPU_KERNEL(rows, LaswpKernel<Scalar>)
MGPU_KERNEL(columns, SwapByColumnsKernel<Scalar>)
MGPU_KERNEL(trace, TraceSwapsKernel<Scalar>)
MGPU_KERNEL(gather, ElementwiseKernel<MoveRows<Scalar, true>>)
MGPU_KERNEL(scatter, ElementwiseKernel<MoveRows<Scalar, false>>)

} // namespace mgpu

// QR on a whole GPU: narrow panels that all blocks factor together, and gemm for the rest.
#pragma once

#include "kernels/lapack/panels.hpp"
#include "kernels/lapack/qr/block_reflector.hpp"
#include "kernels/lapack/qr/qr_group.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {

// A block has a run of rows, in shared memory if they fit. The blocks meet twice for each column:
// for its length, and for its products with the columns to its right.
template <class T> struct QrPanelKernel {
  static constexpr int width = panel_width<T>, threads = 512, rows_that_fit = 128;
  struct Posted {
    T first;
    T products[width][GridBarrier::max_blocks];
  };

  Geqrf<T> op;
  Int rows_each; // at least the width, so that the first block has the diagonal
  GridBarrier *barrier;
  Posted *posted;

  static constexpr int shared_bytes = rows_that_fit * width * sizeof(T);
  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes, true}; }

  template <Gpu> __device__ void run() const {
    const Grid<threads> grid(barrier);
    const Int top = target::block_index() * rows_each;
    const Matrix<T> stored = op.a.block(top, 0, min(rows_each, op.a.rows - top), op.a.cols);
    const bool fits = rows_each <= rows_that_fit;
    const Matrix<T> own = fits ? Matrix<T>{static_cast<T *>(target::block_memory<shared_bytes>()),
                                           stored.rows, stored.cols, 1, rows_that_fit}
                               : stored;
    const auto copy = [&](Matrix<T> from, Matrix<T> to) {
      for_each_element(grid.block(), fits ? to.rows : 0, to.cols,
                       [&](Offset i, Offset j) { to(i, j) = by_parts(from(i, j)); });
      grid.block().sync();
    };
    copy(stored, own);
    for (Int k = 0; k < op.a.cols; ++k) {
      const Int above = top == 0 ? k : 0;
      const T tau = clear(grid, own.block(above, k, own.rows - above, own.cols - k), top == 0);
      if (grid.rank() == 0)
        op.taus[k] = by_parts(tau);
    }
    copy(own, stored);
  }

private:
  // Reflects the block's rows of the columns that are left, and returns tau.
  __device__ T clear(const Grid<threads> &grid, Matrix<T> a, bool has_first) const {
    const Block<threads> &block = grid.block();
    const Vector<T> x = a.column(0);
    const Int tail = has_first ? 1 : 0;
    if (grid.rank() == 0)
      posted->first = by_parts(x[0]);
    SumOfSquares<Real<T>> squares;
    for_each_index(block, tail, x.size, [&](Offset i) { squares = squares.with(x[i]); });
    squares = grid.reduce(squares, plus);
    const T first = by_parts(posted->first);
    if (!Householder<T>::is_needed(first, squares)) {
      grid.sync();
      return T(0);
    }
    const Householder<T> numbers(first, squares);
    for_each_index(block, 0, x.size, [&](Offset i) { x[i] = i < tail ? T(1) : numbers(x[i]); });
    block.sync();

    const Matrix<T> right = a.block(0, 1, a.rows, a.cols - 1);
    for_each_line(block, right.cols, true, [&](const Wave &wave, Int j) {
      const auto add = [&](T sum, Offset i) {
        return multiply_add(conjugate(x[i]), right(i, j), sum);
      };
      const T product = fold<4>(wave, 0, x.size, T(0), add, plus);
      if (wave.rank() == 0)
        posted->products[j][target::block_index()] = by_parts(product);
    });
    grid.sync();
    for_each_line(block, right.cols, true, [&](const Wave &wave, Int j) {
      const auto add = [&](T sum, Offset other) { return sum + posted->products[j][other]; };
      const T factor =
          -conjugate(numbers.tau) * fold(wave, 0, target::block_count(), T(0), add, plus);
      for_each_index(wave, 0, x.size,
                     [&](Offset i) { right(i, j) = multiply_add(x[i], factor, right(i, j)); });
    });
    if (grid.rank() == 0)
      x[0] = by_parts(numbers.beta);
    block.sync();
    return by_parts(numbers.tau);
  }
};

// Calls visit(first, count) for each run of `width` reflectors.
void for_each_run(Int reflectors, Int width, bool forwards, auto visit) {
  const Int runs = divide_up(reflectors, width);
  for (Int run = 0; run < runs; ++run) {
    const Int first = (forwards ? run : runs - 1 - run) * width;
    visit(first, min(width, reflectors - first));
  }
}

template <class T> void plan(Queue &queue, const Geqrf<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  using Kernel = QrPanelKernel<T>;
  const Workspace<GridBarrier> barrier(queue, 1);
  const Workspace<typename Kernel::Posted> posted(queue, 1);
  const Int resident = min(queue.resident_blocks, GridBarrier::max_blocks);

  // Calls factor(run) for each run of columns, and reflects the columns to its right.
  const auto by_runs = [&](const Geqrf<T> &all, Int width, auto factor) {
    for_each_run(all.taus.size, width, true, [&](Int first, Int count) {
      const Matrix<T> a = all.a.block(first, first, all.a.rows - first, all.a.cols - first);
      const Geqrf<T> run{a.block(0, 0, a.rows, count), all.taus.part(first, count)};
      factor(run);
      if (const Int cols = a.cols - count; cols > 0)
        BlockReflector<T>(queue, run.a, run.taus.conjugates(), true, cols)
            .apply(a.block(0, count, a.rows, cols));
    });
  };
  by_runs(op, BlockReflector<T>::widest, [&](const Geqrf<T> &wide) {
    by_runs(wide, Kernel::width, [&](const Geqrf<T> &panel) {
      const Int rows_each = max(Kernel::rows_that_fit, divide_up(panel.a.rows, resident));
      queue.launch(Kernel{panel, rows_each, barrier.data(), posted.data()},
                   divide_up(panel.a.rows, rows_each));
    });
  });
}

template <class T> void plan(Queue &queue, const Orgqr<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  const Int reflectors = op.taus.size, others = op.a.cols - reflectors;
  enqueue(queue, Laset<T>{upper_triangle(op.a), T(0), T(1)});
  enqueue(queue, Laset<T>{whole(op.a.block(reflectors, reflectors, op.a.rows - reflectors, others)),
                          T(0), T(1)});
  for_each_run(reflectors, BlockReflector<T>::widest, false, [&](Int first, Int count) {
    const Matrix<T> a = op.a.block(first, first, op.a.rows - first, op.a.cols - first);
    const Matrix<T> stored = a.block(0, 0, a.rows, count);
    const BlockReflector<T> run(queue, stored, op.taus.part(first, count), false, a.cols);
    run.apply(a.block(0, count, a.rows, a.cols - count));
    run.form(stored);
  });
}

// c H is the transpose of transpose(H) transpose(c), and transpose(H) has the conjugate v.
template <class T> void plan(Queue &queue, const Ormqr<T> &op, Int *info) {
  if (queue.reference || op.c.empty())
    return launch_as_grid(queue, op, info);
  const Matrix<T> c = op.from_left ? op.c : op.c.transposed();
  const Matrix<const T> stored = op.from_left ? op.reflectors : op.reflectors.conjugates();
  const Vector<const T> taus = op.adjoint ? op.taus.conjugates() : op.taus;
  const bool forwards = op.from_left == op.adjoint;
  for_each_run(taus.size, BlockReflector<T>::widest, forwards, [&](Int first, Int count) {
    BlockReflector<T>(queue, stored.block(first, first, c.rows - first, count),
                      taus.part(first, count), forwards, c.cols)
        .apply(c.block(first, 0, c.rows - first, c.cols));
  });
}

MGPU_KERNEL(panel, QrPanelKernel<Scalar>)
MGPU_KERNEL(unit_triangle, ElementwiseKernel<UnitTriangle<Scalar>>)
MGPU_KERNEL(scale_rows, ElementwiseKernel<ScaleRows<Scalar>>)
MGPU_KERNEL(reference_geqrf, GridKernel<Geqrf<Scalar>>)
MGPU_KERNEL(reference_orgqr, GridKernel<Orgqr<Scalar>>)
MGPU_KERNEL(reference_ormqr, GridKernel<Ormqr<Scalar>>)
MGPU_KERNEL(gels, GridKernel<Gels<Scalar>>)

} // namespace mgpu

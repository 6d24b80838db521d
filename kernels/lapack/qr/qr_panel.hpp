// The cooperative kernel that factors a panel of a whole-GPU QR that is too tall for registers.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu::qr_impl {

// Each block has a run of the panel's rows. A column takes two grid
// barriers: one for its norm, and one for its dot products with the columns to its right.
template <class T> struct QrPanelKernel {
  static constexpr int width = panel_width<T>, threads = 512;
  struct Partials {
    T first;
    T products[width][GridBarrier::max_blocks];
  };

  Geqrf<T> op;
  Int rows_each; // at least the width, so that the first block has the diagonal
  GridBarrier *barrier;
  Partials *partials;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, true}; }

  template <Gpu> __device__ void run() const {
    const Grid<threads> grid(barrier);
    const Int top = target::block_index() * rows_each;
    const Matrix<T> own = op.a.block(top, 0, min(rows_each, op.a.rows - top), op.a.cols);
    for (Int k = 0; k < op.a.cols; ++k) {
      const Int above = top == 0 ? k : 0;
      const T tau =
          factor_column(grid, own.block(above, k, own.rows - above, own.cols - k), top == 0);
      if (grid.rank() == 0)
        op.taus.set_value(k, tau);
    }
  }

private:
  // Generates the reflector of a's first column, applies it to the other columns, and returns tau.
  // `a` has only this block's rows.
  __device__ T factor_column(const Grid<threads> &grid, Matrix<T> a, bool has_first) const {
    const Block<threads> &block = grid.block();
    const Vector<T> x = a.column(0);
    const Int tail = has_first ? 1 : 0;
    if (grid.rank() == 0)
      partials->first = by_parts(x[0]);
    SumOfSquares<Real<T>> squares;
    for_each_index(block, tail, x.size, [&](Offset i) { squares = squares.with(x[i]); });
    squares = grid.reduce(squares, plus);
    const T first = by_parts(partials->first);
    if (!Householder<T>::is_needed(first, squares)) {
      grid.sync();
      return T(0);
    }
    const Householder<T> householder(first, squares);
    for_each_index(block, 0, x.size, [&](Offset i) { x[i] = i < tail ? T(1) : householder(x[i]); });
    block.sync();

    const Matrix<T> right = a.block(0, 1, a.rows, a.cols - 1);
    for_each_line(block, right.cols, true, [&](const Wave &wave, Int j) {
      const auto add = [&](T sum, Offset i) {
        return multiply_add(conjugate(x[i]), right(i, j), sum);
      };
      const T product = fold<4>(wave, 0, x.size, T(0), add, plus);
      if (wave.rank() == 0)
        partials->products[j][target::block_index()] = by_parts(product);
    });
    grid.sync();
    for_each_line(block, right.cols, true, [&](const Wave &wave, Int j) {
      const auto add = [&](T sum, Offset other) { return sum + partials->products[j][other]; };
      const T factor =
          -conjugate(householder.tau) * fold(wave, 0, target::block_count(), T(0), add, plus);
      for_each_index(wave, 0, x.size,
                     [&](Offset i) { right(i, j) = multiply_add(x[i], factor, right(i, j)); });
    });
    if (grid.rank() == 0)
      x[0] = by_parts(householder.beta);
    block.sync();
    return by_parts(householder.tau);
  }
};

} // namespace mgpu::qr_impl

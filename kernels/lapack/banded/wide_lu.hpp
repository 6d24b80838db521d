// Blocked LU of a band that is too wide for shared memory, by the dense routines. A panel's corners
// have no storage in the band, so runs of columns are factored in a copy with more diagonals.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/lapack/banded/band_lu.hpp"
#include "kernels/lapack/inverse/inverse.hpp"
#include "kernels/lapack/lu/getrf.hpp"

namespace mgpu::banded_impl {

// The part of the band that `steps` columns change, and its copy.
template <class T> struct BandRun : LooseGridKernel {
  Band<T> a, copy;
  Int first, steps, panel_width;
  Int *panel_pivots; // which count from the top of their panel

  Offset blocks() const {
    return LooseGrid::blocks_for(Offset(copy.transposed().row_length()) * copy.cols() / 4 + 1);
  }
};

template <class T> struct WidenBandKernel : BandRun<T> {
  Int given_above, filled_cols; // the first ones, in which the run before has left its fill-in

  template <Gpu> __device__ void run() const {
    for_each_element(LooseGrid(), this->copy, [&](Offset i, Offset j) {
      const bool is_given = this->a.contains(i, j) && (j - i <= given_above || j < filled_cols);
      this->copy.matrix(i, j) = is_given ? by_parts(this->a.matrix(i, j)) : T(0);
    });
  }
};

// Copies a run back. In a dense panel the later swaps have moved a column's multipliers, which in a
// band stay where they were made.
template <class T> struct RestoreBandKernel : BandRun<T> {
  Int *pivots;

  template <Gpu> __device__ void run() const {
    const Int width = this->panel_width;
    for_each_element(LooseGrid(), this->a, [&](Offset i, Offset j) {
      const Int top = Int(j) & -width, end = i > j ? min(top + width, this->steps) : 0;
      auto row = Int(i);
      for (Int k = Int(j) + 1; k < end; ++k) {
        const Int partner = top + this->panel_pivots[k] - 1;
        row = row == k ? partner : row == partner ? k : row;
      }
      this->a.matrix(i, j) = by_parts(this->copy.matrix(row, j));
      if (i == j && j < this->steps)
        pivots[j] = this->first + top + this->panel_pivots[j];
    });
  }
};

template <class T> void factor_run(Queue &queue, const BandRun<T> &run, Int *ignored_info) {
  for (Int first = 0; first < run.steps; first += run.panel_width) {
    const Int count = min(run.panel_width, run.steps - first), last = first + count - 1;
    const Matrix<T> window = run.copy.matrix.block(first, first, run.a.end_row(last) - first,
                                                   run.a.end_col(last) - first);
    const Getrf<T> op{window, run.panel_pivots + first};
    enqueue(queue, Getrf<T>{window.block(0, 0, window.rows, count), op.pivots}, ignored_info);
    enqueue(queue, Laswp<T>{Direction::forward, op.pivots, 0, count,
                            window.block(0, count, window.rows, window.cols - count)});
    const Trsv<T> solve = op.solve_right(0, count, window.cols);
    enqueue(queue, Trsm<T>{T(1), solve.a, solve.b});
    enqueue(queue, op.subtract_right(0, count, window.cols));
  }
}

// `a` is op's band without the diagonals that lie outside the matrix.
template <class T> void factor_wide_band(Queue &queue, const Gbtrf<T> &op, Band<T> a, Int *info) {
  const Int steps = min(a.rows(), a.cols());
  // A window past the cache needs deeper products.
  const Int width = Offset(a.below) * a.above <= queue.cached_elements<T>() / 4 ? 32 : 128;
  const Int below = at_most_int(Offset(a.below) + width),
            above = at_most_int(Offset(a.above) + width);
  const Offset height = Offset(below) + above;
  const auto length =
      divide_up<Offset>(max<Offset>(a.above, queue.cached_elements<T>() / height), width) * width;
  const Workspace<Int> pivots(queue, min<Offset>(length, steps) + 1, Contents::any);
  for (Int first = 0, count = 0; first < steps; first += count) {
    count = Int(min<Offset>(length, steps - first));
    const Int last = first + count - 1;
    const Int rows = a.end_row(last) - first, cols = a.end_col(last) - first;
    const Offset pitch = divide_up<Offset>(min<Offset>(rows, height), 4) * 4;
    const Workspace<T> memory(queue, rows + (cols - 1) * pitch, Contents::any);
    const BandRun<T> run{{},
                         a.with(a.matrix.block(first, first, rows, cols)),
                         {{memory.data(), rows, cols, 1, pitch}, below - 1, above - 1},
                         first,
                         count,
                         width,
                         pivots.data() + 1};
    queue.launch(WidenBandKernel<T>{run, op.a.above - op.a.below, first > 0 ? a.above : 0},
                 run.blocks());
    factor_run(queue, run, pivots.data());
    queue.launch(RestoreBandKernel<T>{run, op.pivots + first}, run.blocks());
  }
  enqueue(queue, FindZero<T>{a.matrix.diagonal()}, info);
}

} // namespace mgpu::banded_impl

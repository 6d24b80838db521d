// LU on a whole GPU: narrow panels that all blocks factor together, and gemm for the rest.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/lapack/lu/grid_argmax.hpp"
#include "kernels/lapack/lu/pivoting.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace lu_impl {

template <class T> struct LuPanel {
  Getrf<T> op;
  Int first, count;
  Int *info;

  __device__ void report(Int column) const {
    if (*info == 0)
      *info = column;
  }
};

// Right-looking LU of one panel by a cooperative launch. Each thread keeps its rows in registers,
// so that a column costs one GridArgmax and no other grid-wide wait. A row swap only exchanges two
// threads' `place`s; the Laswp that follows moves the rows.
template <class T, int RowsEach> struct RegisterPanelKernel : LuPanel<T> {
  static constexpr int width = panel_width_for<T>(RowsEach), block_rows = RowsEach * panel_threads;
  PublishedRow<T> *published_rows;

  static constexpr BlockShape shape(Gpu) {
    return {panel_threads, sizeof(typename GridArgmax<T, 32>::Shared), true};
  }

  template <Gpu On> __device__ void run() const {
    const Int first = this->first;
    const auto count = int(this->count);
    const Matrix<T> a = this->op.a.block(first, first, this->op.a.rows - first, count);
    const GridArgmax<T, traits_of(On).wave_size> pivot_search(published_rows);
    const int thread = target::block_rank(), top = target::block_index() * block_rows + thread;
    int places[RowsEach]; // -1 where there is no row
    RegisterRow<T, width> rows[RowsEach];
#pragma unroll
    for (int r = 0; r < RowsEach; ++r) {
      const int origin = top + r * panel_threads;
      places[r] = origin < a.rows ? origin : -1;
#pragma unroll
      for (int j = 0; j < width; ++j)
        rows[r].at[j] = origin < a.rows && j < count ? by_parts(a(origin, j)) : T(0);
    }

#pragma nounroll
    for (int k = 0; k < count; ++k) {
      using Key = PivotKey<Real<T>>;
      Key best;
      int best_origin = top;
      T best_row[width];
#pragma unroll
      for (int r = 0; r < RowsEach; ++r) {
        const Key key = places[r] >= k ? Key::of(abs1(rows[r].at[0]), places[r]) : Key{};
        const bool wins = r == 0 || key.beats(best);
        best = {wins ? key.magnitude : best.magnitude, wins ? key.place : best.place};
        best_origin = wins ? top + r * panel_threads : best_origin;
#pragma unroll
        for (int j = 0; j < width; ++j)
          best_row[j] = r == 0 ? by_parts(rows[0].at[j]) : select(wins, rows[r].at[j], best_row[j]);
      }
      const PivotRow<T> &pivot =
          pivot_search.find_pivot(uint32_t(first + k + 1), best, best_origin, best_row);
      const Divisor<T> over_pivot = pivot_divisor(pivot.row[0]);
      const int pivot_place = pivot.place;
#pragma unroll
      for (int r = 0; r < RowsEach; ++r) {
        places[r] = place_after_swap(places[r], k, pivot_place);
        const T multiplier = select(places[r] > k, over_pivot(rows[r].at[0]), T(0));
        rows[r].eliminate_and_shift(multiplier, [&](int j) { return pivot.row[j]; });
        if (places[r] > k)
          a(top + r * panel_threads, k) = by_parts(multiplier);
      }
      if (thread < count - k && pivot.origin / block_rows == target::block_index())
        a(pivot.origin, k + thread) = pivot.row[thread];
      if (top == 0) {
        this->op.pivots[first + k] = first + pivot.place + 1;
        if (pivot.magnitude == 0)
          this->report(first + k + 1);
      }
    }
  }
};

// Factors a panel in global memory, when it has more rows than the GPU's registers hold.
template <class T> struct TallPanelKernel : LuPanel<T> {
  GridBarrier *barrier;

  static constexpr BlockShape shape(Gpu) { return {panel_threads, 0, true}; }

  template <Gpu> __device__ void run() const {
    const Grid<panel_threads> grid(barrier);
    const Int first = this->first, count = this->count;
    const Getrf<T> panel{this->op.a.block(first, first, this->op.a.rows - first, count),
                         this->op.pivots + first};
    const Int panel_info = factor_columns(grid, panel, 0, count);
    if (grid.rank() != 0)
      return;
    for (Int k = 0; k < count; ++k)
      panel.pivots[k] += first;
    if (panel_info != 0)
      this->report(first + panel_info);
  }
};

} // namespace lu_impl

template <class T> void plan(Queue &queue, const Getrf<T> &op, Int *info) {
  if (op.a.empty())
    return;
  if (queue.reference)
    return launch_as_grid(queue, Reference<Getrf<T>>{op, Offset(op.a.rows) * 8}, info);
  static_assert(GridBarrier::max_blocks <= lu_impl::GridArgmax<T, 32>::max_blocks);
  const Int resident = min(queue.resident_blocks, GridBarrier::max_blocks);
  const auto fits_registers = [&](Int first) {
    return with_rows_each(op.a.rows - first, resident, []<int RowsEach>() { return RowsEach > 0; });
  };
  const Int most_blocks = min(resident, divide_up(op.a.rows, panel_threads));
  const Workspace<GridBarrier> barrier(queue, fits_registers(0) ? 0 : 1);
  const Workspace<lu_impl::PublishedRow<T>> published_rows(queue,
                                                           most_blocks > 1 ? 2 * most_blocks : 0);

  const Int width = widest_panel<T>(op.a.rows, resident);
  const auto factor = [&](Int first, Int count) {
    const lu_impl::LuPanel<T> panel{op, first, count, info};
    with_rows_each(op.a.rows - first, resident, [&]<int RowsEach>() {
      if constexpr (RowsEach == 0)
        queue.launch(lu_impl::TallPanelKernel<T>{panel, barrier.data()}, resident);
      else
        queue.launch(lu_impl::RegisterPanelKernel<T, RowsEach>{panel, published_rows.data()},
                     divide_up(op.a.rows - first, RowsEach * panel_threads));
    });
  };
  const auto update = [&](FactoredRange run) {
    const auto swap_rows_of = [&](Int first, Int end) {
      enqueue(queue, Laswp<T>{Direction::forward, op.pivots, run.first, run.count(),
                              op.a.block(0, first, op.a.rows, end - first)});
    };
    if (run.count() <= width && fits_registers(run.first)) {
      swap_rows_of(run.begin, run.end);
    } else {
      swap_rows_of(run.begin, run.first);
      swap_rows_of(run.next, run.end);
    }
    const Trsv<T> solve = op.solve_right(run.first, run.count(), run.end);
    enqueue(queue, Trsm<T>{T(1), solve.a, solve.b});
    enqueue(queue, op.subtract_right(run.first, run.count(), run.end));
  };
  for_each_panel<T>(queue, op.a.rows, width, 0, op.pivot_count(), op.a.cols, factor, update);
}

MGPU_KERNEL(reference, GridKernel<Reference<Getrf<Scalar>>>)
MGPU_KERNEL(panel, lu_impl::RegisterPanelKernel<Scalar, 1>)
MGPU_KERNEL(panel_by_4, lu_impl::RegisterPanelKernel<Scalar, 4>)
MGPU_KERNEL(panel_by_16, lu_impl::RegisterPanelKernel<Scalar, 16>)
MGPU_KERNEL(tall_panel, lu_impl::TallPanelKernel<Scalar>)

} // namespace mgpu

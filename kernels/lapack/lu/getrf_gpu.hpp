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

// Right-looking LU of one panel by a cooperative launch. Each thread keeps a row in registers, so
// that a column costs one GridArgmax and no other grid-wide wait. A row swap only exchanges two
// threads' `place`s; the Laswp that follows moves the rows.
template <class T> struct RegisterPanelKernel : LuPanel<T> {
  PublishedRow<T> *published_rows;

  static constexpr BlockShape shape(Gpu) {
    return {panel_threads, sizeof(typename GridArgmax<T, 32>::Shared), true};
  }

  template <Gpu On> __device__ void run() const {
    const Int first = this->first;
    const auto count = int(this->count);
    const Matrix<T> a = this->op.a.block(first, first, this->op.a.rows - first, count);
    const GridArgmax<T, traits_of(On).wave_size> pivot_search(published_rows);
    const int thread = target::block_rank(),
              origin = target::block_index() * panel_threads + thread;
    const bool has_row = origin < a.rows;
    int place = origin;
    RegisterRow<T, panel_width<T>> row;
#pragma unroll
    for (int j = 0; j < panel_width<T>; ++j)
      row.at[j] = has_row && j < count ? a(origin, j) : T(0);

#pragma nounroll
    for (int k = 0; k < count; ++k) {
      const PivotRow<T> &pivot = pivot_search.find_pivot(
          uint32_t(first + k + 1), has_row && place >= k, place, origin, row.at);
      place = place_after_swap(place, k, pivot.place);
      const bool below = has_row && place > k;
      const T multiplier = select(below, PivotDivisor<T>(pivot.row[0])(row.at[0]), T(0));
      row.eliminate_and_shift(multiplier, [&](int j) { return pivot.row[j]; });
      if (thread < count - k && pivot.origin / panel_threads == target::block_index())
        a(pivot.origin, k + thread) = pivot.row[thread];
      if (below)
        a(origin, k) = multiplier;
      if (origin == 0) {
        this->op.pivots[first + k] = first + pivot.place + 1;
        if (pivot.magnitude == 0)
          this->report(first + k + 1);
      }
    }
  }
};

// Factors a panel in global memory, when it has more rows than the GPU has resident threads.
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
  const Int most_blocks = divide_up(op.a.rows, lu_impl::panel_threads);
  const Workspace<GridBarrier> barrier(queue, most_blocks > resident ? 1 : 0);
  const Workspace<lu_impl::PublishedRow<T>> published_rows(
      queue, most_blocks > 1 ? 2 * min(most_blocks, resident) : 0);

  const auto blocks_from = [&](Int first) {
    return divide_up(op.a.rows - first, lu_impl::panel_threads);
  };
  const auto factor = [&](Int first, Int count) {
    const lu_impl::LuPanel<T> panel{op, first, count, info};
    if (blocks_from(first) > resident)
      queue.launch(lu_impl::TallPanelKernel<T>{panel, barrier.data()}, resident);
    else
      queue.launch(lu_impl::RegisterPanelKernel<T>{panel, published_rows.data()},
                   blocks_from(first));
  };
  const auto update = [&](FactoredRange run) {
    const auto swap_rows_of = [&](Int first, Int end) {
      enqueue(queue, Laswp<T>{Direction::forward, op.pivots, run.first, run.count(),
                              op.a.block(0, first, op.a.rows, end - first)});
    };
    if (run.count() <= panel_width<T> && blocks_from(run.first) <= resident) {
      swap_rows_of(run.begin, run.end);
    } else {
      swap_rows_of(run.begin, run.first);
      swap_rows_of(run.next, run.end);
    }
    const Trsv<T> solve = op.solve_right(run.first, run.count(), run.end);
    enqueue(queue, Trsm<T>{T(1), solve.a, solve.b});
    enqueue(queue, op.subtract_right(run.first, run.count(), run.end));
  };
  for_each_panel<T>(queue, op.a.rows, 0, op.pivot_count(), op.a.cols, factor, update);
}

MGPU_KERNEL(reference, GridKernel<Reference<Getrf<Scalar>>>)
MGPU_KERNEL(panel, lu_impl::RegisterPanelKernel<Scalar>)
MGPU_KERNEL(tall_panel, lu_impl::TallPanelKernel<Scalar>)

} // namespace mgpu

// LU on a whole GPU: narrow panels that all blocks factor together, recursion up to wide panels,
// and one large gemm for each of those.
#pragma once

#include "kernels/grid_kernel.hpp"
#include "kernels/lapack/laswp.hpp"
#include "kernels/lapack/pivoting.hpp"

namespace mgpu {

constexpr int lu_panel_threads = 256;
constexpr Int lu_wide_panel = 256;
// A row of it and the pivot's row must fit 256 registers.
template <class T> constexpr Int lu_narrow_panel = sizeof(T) < 16 ? 32 : 16;

template <class T> struct LuWorkspace {
  GridMeeting meeting;
  alignas(128) T best_rows[2][GridMeeting::max_blocks][lu_narrow_panel<T>]; // by the step's parity
};

template <class T> struct LuPanel {
  Getrf<T> op;
  Int first, count;
  LuWorkspace<T> *workspace;
  Int *info;

  static constexpr BlockShape shape(Gpu) { return {lu_panel_threads, 0, true}; }

  __device__ void report(Int column) const {
    if (*info == 0)
      *info = column;
  }
};

// Each thread keeps a row in registers, so a column costs one meeting of the blocks. Rows only
// trade numbers; the row swaps that follow move them. The registers shift left at each step, which
// keeps their indices constant in a loop that is not unrolled.
template <class T> struct RegisterPanelKernel : LuPanel<T> {
  template <Gpu> __device__ void run() const {
    using Candidate = PivotCandidate<Real<T>>;
    constexpr typename Candidate::Better better;
    const Int first = this->first, count = this->count;
    const Matrix<T> a = this->op.a.block(first, first, this->op.a.rows - first, count);
    const Grid<lu_panel_threads> grid(&this->workspace->meeting);
    const Int origin = grid.rank();
    const bool has_row = origin < a.rows;
    Int place = origin;
    T row[lu_narrow_panel<T>];
#pragma unroll
    for (int j = 0; j < lu_narrow_panel<T>; ++j)
      row[j] = has_row && j < count ? a(origin, j) : T(0);

#pragma nounroll
    for (Int k = 0; k < count; ++k) {
      auto &best_rows = this->workspace->best_rows[k % 2];
      const bool competes = has_row && place >= k;
      const Candidate local = grid.block().reduce(
          competes ? Candidate{abs1(row[0]), place, origin} : Candidate{}, better);
      if (competes && local.origin == origin)
        __builtin_memcpy(__builtin_assume_aligned(best_rows[target::block_index()], 16), row,
                         sizeof(row));
      const Candidate best = grid.pick_among_blocks(local, better);
      const int best_block = best.origin / lu_panel_threads;
      const auto *pivot_row =
          static_cast<const T *>(__builtin_assume_aligned(best_rows[best_block], 16));

      place = place == best.row ? k : place == k ? best.row : place;
      const bool below = has_row && place > k;
      const T multiplier = select(below, PivotDivisor<T>(pivot_row[0])(row[0]), T(0));
#pragma unroll
      for (int j = 1; j < lu_narrow_panel<T>; ++j)
        row[j - 1] = multiply_add(-multiplier, pivot_row[j], row[j]);
      if (const int j = grid.block().rank(); j < count - k && best_block == target::block_index())
        a(best.origin, k + j) = pivot_row[j];
      if (below)
        a(origin, k) = multiplier;
      if (origin == 0) {
        this->op.pivots[first + k] = first + best.row + 1;
        if (best.size == 0)
          this->report(first + k + 1);
      }
    }
  }
};

// For more rows than the GPU has resident threads.
template <class T> struct TallPanelKernel : LuPanel<T> {
  template <Gpu> __device__ void run() const {
    const Grid<lu_panel_threads> grid(&this->workspace->meeting);
    const Int panel_info = factor_columns(grid, this->op, this->first, this->count);
    if (grid.rank() == 0)
      this->report(panel_info);
  }
};

template <class T>
void update_right(Queue &queue, const Getrf<T> &op, Int first, Int count, Int end) {
  const Trsv<T> solve = op.solve_right(first, count, end);
  enqueue(queue, Trsm<T>{T(1), solve.a, solve.b});
  enqueue(queue, op.subtract_right(first, count, end));
}

template <class T> void enqueue_panel(Queue &queue, const LuPanel<T> &panel) {
  const Getrf<T> &op = panel.op;
  if (panel.count > lu_narrow_panel<T>) {
    const Int left = divide_up(panel.count / 2, lu_narrow_panel<T>) * lu_narrow_panel<T>;
    enqueue_panel<T>(queue, {op, panel.first, left, panel.workspace, panel.info});
    update_right(queue, op, panel.first, left, panel.first + panel.count);
    enqueue_panel<T>(queue,
                     {op, panel.first + left, panel.count - left, panel.workspace, panel.info});
    return;
  }
  const Int blocks = divide_up(op.a.rows - panel.first, lu_panel_threads);
  const Int resident = min(queue.resident_blocks, GridMeeting::max_blocks);
  if (blocks > resident)
    return queue.launch(TallPanelKernel<T>{panel}, resident);
  queue.launch(RegisterPanelKernel<T>{panel}, blocks);
  enqueue(queue, Laswp<T>{Direction::forward, op.pivots, panel.first, panel.count, op.a});
}

template <class T> void plan(Queue &queue, const Getrf<T> &op, Int *info) {
  if (op.a.empty())
    return;
  if (queue.plain)
    return launch_as_grid(queue, Plainly<Getrf<T>>{op, Offset(op.a.rows) * 8}, info);
  const Workspace<LuWorkspace<T>> workspace(queue, 1);
  for (Int first = 0; first < op.pivot_count();) {
    const Int count = min(lu_wide_panel, op.pivot_count() - first);
    enqueue_panel<T>(queue, {op, first, count, workspace.data(), info});
    update_right(queue, op, first, count, op.a.cols);
    first += count;
  }
}

MGPU_KERNEL(reference, GridKernel<Plainly<Getrf<Scalar>>>)
MGPU_KERNEL(panel, RegisterPanelKernel<Scalar>)
MGPU_KERNEL(tall_panel, TallPanelKernel<Scalar>)

} // namespace mgpu

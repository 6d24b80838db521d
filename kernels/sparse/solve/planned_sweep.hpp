// Launches a sweep with a plan: it cuts the tiles, chooses the kernel on the GPU, and sweeps again
// without the plan if that was wrong.
#pragma once

#include "kernels/sparse/solve/columns_sweep.hpp"
#include "kernels/sparse/solve/swept.hpp"
#include "kernels/sparse/solve/wide_sweep.hpp"

namespace mgpu::solve_impl {

// Empties the boxes for the sweep that follows one with a wrong plan.
template <class Rule> struct ForgetSweepKernel : LooseGridKernel {
  Sweep<Rule> sweep;

  template <Gpu> __device__ void run() const {
    const Offset count = sweep.state->is_stale ? Offset(sweep.a.rows) * sweep.columns : 0;
    for_each_index(LooseGrid(), 0, count, [&](Offset i) { sweep.boxes[i] = {}; });
  }
};

template <class Rule> constexpr int wide_columns = sizeof(typename Rule::Value) > 8 ? 2 : 4;

template <int Columns, class Rule> void sweep_wide(Queue &queue, const SweepKernel<Rule> &kernel) {
  using Wide = WideSweepKernel<Rule, Columns>;
  queue.launch(Wide{kernel, kernel.along, kernel.tile_starts},
               Wide::blocks_each * queue.processors);
}

template <class Rule> void sweep_with_plan(Queue &queue, const Swept<Rule> &swept) {
  SweepKernel<Rule> kernel = swept.kernel;
  const int wave_size = traits_of(queue.gpu).wave_size;
  using Cut = CutTilesKernel<RowWidths>;
  static_assert(SweepKernel<Rule>::threads == Schedule::stretch_length);
  const Offset most_tiles = Cut::most_tiles(queue, kernel.a.rows);
  const Offset lanes_of_row = kernel.along.usual * divide_up<Offset>(kernel.columns, 2);
  // A wave takes its rows in turn, so longer ones would hold up each level.
  const bool by_columns = 3 * kernel.columns >= wave_size && kernel.along.usual <= 2;
  const auto wide_level = Int(divide_up<Offset>(256 * queue.processors, lanes_of_row));
  const Int longest_row = kernel.most_for_a_wave / (by_columns ? 1 : kernel.across);
  const bool may_be_wide =
      kernel.schedule.longest_rows() && kernel.a.rows >= 8 * Offset(wide_level);
  const bool is_cut = may_be_wide || (kernel.schedule.longest_rows() &&
                                      kernel.along.usual * kernel.across < wave_size);
  const Workspace<Unsigned> tile_starts(queue, is_cut ? most_tiles + 1 : 0, Contents::any);
  kernel.tile_starts = tile_starts.data();
  kernel.patience = 64;
  const Cut cut{.schedule = kernel.schedule,
                .lanes_for = kernel.along,
                .across = kernel.across,
                .wide_level = may_be_wide ? wide_level : 0,
                .longest_row = longest_row,
                .starts = tile_starts.data(),
                .census = &kernel.state->tiles};
  queue.launch(cut, is_cut ? cut.blocks() : 0);
  if (may_be_wide && kernel.columns == 1)
    sweep_wide<1>(queue, kernel);
  else if (may_be_wide && by_columns)
    queue.launch(ColumnsSweepKernel<Rule>{kernel, kernel.along},
                 ColumnsSweepKernel<Rule>::blocks_each * queue.processors);
  else if (may_be_wide)
    sweep_wide<wide_columns<Rule>>(queue, kernel);
  const Offset blocks = swept.blocks_for(queue, is_cut ? most_tiles : swept.tiles());
  queue.launch(kernel, blocks);
  queue.launch(ForgetSweepKernel<Rule>{{}, kernel}, blocks);
  kernel = swept.kernel;
  kernel.schedule = kernel.schedule.unplanned();
  kernel.round = 2;
  queue.launch(kernel, blocks);
}

} // namespace mgpu::solve_impl

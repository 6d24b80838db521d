// Launches a sweep with a plan: it cuts the tiles, chooses the kernel on the GPU, and sweeps again
// without the plan if that was wrong.
#pragma once

#include "kernels/sparse/solve/columns_sweep.hpp"
#include "kernels/sparse/solve/plan_survey.hpp"
#include "kernels/sparse/solve/swept.hpp"
#include "kernels/sparse/solve/wide_sweep.hpp"

namespace mgpu::solve_impl {

// Cuts each stretch of a plan into as many tiles as its longest row needs lanes. A block has a run
// of stretches, and counts the tiles before it for itself.
template <class Rule> struct CutTilesKernel : SweepKernel<Rule> {
  static constexpr int threads = 256, most_blocks = 64;
  static_assert(SweepKernel<Rule>::threads == Schedule::stretch_length);

  Int wide_level;  // or 0 if no kernel for wide levels follows
  Int longest_row; // that such a kernel takes

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  __device__ bool is_wide(const RowBlock<threads> &block) const {
    if (wide_level == 0)
      return false;
    const auto survey = PlanSurvey::of(block, this->schedule);
    return survey.has_levels_of(wide_level, this->schedule) && survey.longest_row <= longest_row;
  }

  template <Gpu> __device__ void run() const {
    const RowBlock<threads> block;
    const Int *const longest = this->schedule.longest_rows();
    const bool is_wide = this->is_wide(block);
    const auto tiles_of = [&](Offset stretch) {
      return this->along(longest[stretch]) * (is_wide ? 1 : this->across);
    };
    const Offset all = Schedule::stretches_for(this->a.rows),
                 each = divide_up<Offset>(all, target::block_count());
    const Offset first = min(all, each * target::block_index()), end = min(all, first + each);
    Offset tiles =
        walk_range<4>({block.rank(), threads}, 0, first, Offset(0),
                      [&](Offset sum, Offset stretch) { return sum + tiles_of(stretch); });
    tiles = block.reduce(tiles, plus);
    in_step(block, end - first, [&](Offset i, bool exists) {
      const int count = exists ? tiles_of(first + i) : 0;
      const Prefix<int> others = block.scan(count);
      for (int tile = 0; tile < count; ++tile)
        this->tile_starts[tiles + others.before + tile] =
            Unsigned(first + i) * Schedule::stretch_length +
            tile * (Schedule::stretch_length / count);
      tiles += others.total;
    });
    if (target::block_index() + 1 == target::block_count() && block.rank() == 0) {
      this->tile_starts[tiles] = Unsigned(all) * Schedule::stretch_length;
      this->state->planned_tiles = uint32_t(tiles);
      this->state->is_wide = is_wide;
    }
  }
};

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
  const Offset stretches = Schedule::stretches_for(kernel.a.rows);
  const Offset lanes_of_row = kernel.along.usual * divide_up<Offset>(kernel.columns, 2);
  // A wave takes its rows in turn, so longer ones would hold up each level.
  const bool by_columns = 2 * kernel.columns >= wave_size && kernel.along.usual <= 2;
  const auto wide_level = Int(divide_up<Offset>(256 * queue.processors, lanes_of_row));
  const Int longest_row = kernel.most_for_a_wave / (by_columns ? 1 : kernel.across);
  const bool may_be_wide =
      kernel.schedule.longest_rows() && kernel.a.rows >= 8 * Offset(wide_level);
  const bool is_cut = may_be_wide || (kernel.schedule.longest_rows() &&
                                      kernel.along.usual * kernel.across < wave_size);
  const Workspace<Unsigned> tile_starts(queue, is_cut ? stretches * wave_size + 1 : 0,
                                        Contents::any);
  kernel.tile_starts = tile_starts.data();
  kernel.patience = 64;
  using Cut = CutTilesKernel<Rule>;
  if (is_cut)
    queue.launch(Cut{kernel, may_be_wide ? wide_level : 0, longest_row},
                 min<Offset>(divide_up<Offset>(stretches, Cut::threads), Cut::most_blocks));
  if (may_be_wide && kernel.columns == 1)
    sweep_wide<1>(queue, kernel);
  else if (may_be_wide && by_columns)
    queue.launch(ColumnsSweepKernel<Rule>{kernel, kernel.along},
                 ColumnsSweepKernel<Rule>::blocks_each * queue.processors);
  else if (may_be_wide)
    sweep_wide<wide_columns<Rule>>(queue, kernel);
  const Offset blocks = swept.blocks_for(queue, is_cut ? stretches * wave_size : swept.tiles());
  queue.launch(kernel, blocks);
  queue.launch(ForgetSweepKernel<Rule>{{}, kernel}, blocks);
  kernel = swept.kernel;
  kernel.schedule = kernel.schedule.unplanned();
  kernel.round = 2;
  queue.launch(kernel, blocks);
}

} // namespace mgpu::solve_impl

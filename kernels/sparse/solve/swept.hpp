// Launches a sweep: its workspace, its lanes for each row, and with a plan its tiles.
#pragma once

#include "kernels/sparse/solve/sweep.hpp"

namespace mgpu::solve_impl {

// Cuts each stretch of a plan into as many tiles as its longest row needs lanes. A block has a run
// of stretches, and counts the tiles before it for itself.
template <class Rule> struct CutTilesKernel : SweepKernel<Rule> {
  static constexpr int threads = 256, most_blocks = 64;
  static_assert(SweepKernel<Rule>::threads == Schedule::stretch_length);

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu> __device__ void run() const {
    const RowBlock<threads> block;
    const Int *const longest = this->schedule.longest_rows();
    const auto tiles_of = [&](Offset stretch) {
      return this->along(longest[stretch]) * this->across;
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
    }
  }
};

// The workspace of a sweep, which it launches when it is made.
template <class Rule> class Swept {
public:
  Swept(Queue &queue, const Rule &rule, const Pattern &a, const Schedule &schedule, Int columns)
      : memory_(queue, sizeof(Header) + sizeof(Box) * a.rows * columns),
        sweep{rule,
              a,
              schedule,
              columns,
              reinterpret_cast<Box *>(memory_.data() + sizeof(Header)),
              reinterpret_cast<SweepState *>(memory_.data())} {
    using Kernel = SweepKernel<Rule>;
    const int wave_size = traits_of(queue.gpu).wave_size;
    int along = lanes_per_row(a, wave_size, RowWidths::per_lane);
    // A small matrix would leave threads idle, so its rows get more lanes.
    while (along < 8 && Offset(a.rows) * columns * along < Offset(queue.processors) * 512)
      along *= 2;
    const int across = power_of_two_for(columns, min(Kernel::most_across, wave_size / along));
    const Offset resident = Offset(4) * queue.processors,
                 groups = divide_up<Offset>(columns, across);
    const Offset tiles = divide_up<Offset>(Offset(a.rows) * along * across, Kernel::threads);
    const Offset parts = divide_up(4 * resident, tiles); // of the columns
    Kernel kernel{
        sweep, {along, wave_size / across}, across, Int(divide_up(groups, parts)), nullptr,
        1,     schedule.plan ? 64 : 8};
    const Offset stretches = Schedule::stretches_for(a.rows);
    const bool is_cut = schedule.longest_rows() && along * across < wave_size;
    const Workspace<Unsigned> tile_starts(queue, is_cut ? stretches * wave_size + 1 : 0,
                                          Contents::any);
    kernel.tile_starts = tile_starts.data();
    using Cut = CutTilesKernel<Rule>;
    if (is_cut)
      queue.launch(Cut{kernel},
                   min<Offset>(divide_up<Offset>(stretches, Cut::threads), Cut::most_blocks));
    const Offset blocks =
        min((is_cut ? stretches * wave_size : tiles) * kernel.tickets_each(), resident);
    queue.launch(kernel, blocks);
    kernel.schedule = schedule.unplanned();
    kernel.tile_starts = nullptr;
    kernel.round = 2;
    queue.launch(kernel, schedule.plan ? blocks : 0);
  }

private:
  using Box = Mailbox<typename Rule::Value>;
  struct alignas(128) Header : SweepState {};

  Workspace<char> memory_;

public:
  const Sweep<Rule> sweep;
};

} // namespace mgpu::solve_impl

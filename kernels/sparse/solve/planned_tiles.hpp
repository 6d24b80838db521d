// Cuts a plan's rows into tiles, one for each block, so that long rows have room for more lanes.
// That only chooses among methods, since the plan may be garbage.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/sparse/solve/schedule.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::solve_impl {

// Zeroed, and filled in if the plan is cut.
struct TileCensus {
  uint32_t count, has_wide_levels;
  Int longest_row;
};

// The positions of one wave. Each has 2^shift lanes.
struct WaveRows {
  Unsigned first;
  int shift;

  // The waves of all tiles are numbered in turn. Past them, `first` is beyond any position.
  __device__ static WaveRows of(Unsigned number, const Unsigned *tile_starts, uint32_t tiles) {
    const unsigned waves = Schedule::stretch_length / target::wave_size();
    const Unsigned tile = number / waves;
    if (tile >= tiles)
      return {~Unsigned(0), 0};
    const Unsigned size = (tile_starts[tile + 1] - tile_starts[tile]) / waves;
    return {tile_starts[tile] + number % waves * size,
            __builtin_ctz(target::wave_size()) - __builtin_ctzll(size)};
  }
};

// Cuts each stretch into as many tiles as its longest row needs lanes. A block has a run of
// stretches, and counts the tiles before it for itself.
template <class Widths> struct CutTilesKernel {
  static constexpr int threads = 256, most_blocks = 64;
  using Block = sparse_impl::RowBlock<threads>;

  Schedule schedule; // with longest_rows()
  Widths lanes_for;  // a row's length
  int across;        // multiplies those, unless the levels are wide
  Int wide_level;    // from so many rows on, or 0 for never
  Int longest_row;   // in wide levels
  Unsigned *starts;  // of each tile, and an end
  TileCensus *census;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }
  static Offset most_tiles(const Queue &queue, Int rows) {
    return Schedule::stretches_for(rows) * traits_of(queue.gpu).wave_size;
  }
  constexpr Offset blocks() const {
    return min<Offset>(divide_up<Offset>(stretches(), threads), most_blocks);
  }

  template <Gpu> __device__ void run() const {
    const Block block;
    const Survey found = survey(block);
    const bool is_wide = wide_level > 0 && found.longest_row <= longest_row &&
                         found.levels * float(wide_level) <= float(schedule.rows);
    const auto tiles_of = [&](Offset stretch) {
      return lanes_for(schedule.longest_rows()[stretch]) * (is_wide ? 1 : across);
    };
    const Offset all = stretches(), each = divide_up<Offset>(all, target::block_count());
    const Offset first = min(all, each * target::block_index()), end = min(all, first + each);
    Offset tiles =
        walk_range<4>({block.rank(), threads}, 0, first, Offset(0),
                      [&](Offset sum, Offset stretch) { return sum + tiles_of(stretch); });
    tiles = block.reduce(tiles, plus);
    in_step(block, end - first, [&](Offset i, bool exists) {
      const int count = exists ? tiles_of(first + i) : 0;
      const sparse_impl::Prefix<int> others = block.scan(count);
      for (int tile = 0; tile < count; ++tile)
        starts[tiles + others.before + tile] = Unsigned(first + i) * Schedule::stretch_length +
                                               tile * (Schedule::stretch_length / count);
      tiles += others.total;
    });
    if (target::block_index() + 1 == target::block_count() && block.rank() == 0) {
      starts[tiles] = Unsigned(all) * Schedule::stretch_length;
      *census = {uint32_t(tiles), is_wide, found.longest_row};
    }
  }

private:
  constexpr Offset stretches() const { return Schedule::stretches_for(schedule.rows); }

  struct Survey {
    float levels = 0; // roughly
    Int longest_row = 0;
  };
  // All threads of any block get the same.
  __device__ Survey survey(const Block &block) const {
    const auto both = [](Survey a, Survey b) {
      return Survey{a.levels + b.levels, max(a.longest_row, b.longest_row)};
    };
    const auto with_stretch = [&](Survey so_far, Offset stretch) {
      const auto position = Int(stretch * Schedule::stretch_length);
      const Int gate = schedule.gate_before(position); // one to two levels back
      const float levels = gate < 0 ? 0 : 1.5F * Schedule::stretch_length / float(position - gate);
      return both(so_far, {levels, schedule.longest_rows()[stretch]});
    };
    return block.reduce(
        walk_range<4>({block.rank(), threads}, 0, stretches(), Survey{}, with_stretch), both);
  }
};

} // namespace mgpu::solve_impl

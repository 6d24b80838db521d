// The plan on a whole GPU: a sweep finds the levels, and a radix sort orders the rows by them.
#pragma once

#include "kernels/sparse/convert/radix_sort.hpp"
#include "kernels/sparse/solve/swept.hpp"

namespace mgpu {
namespace solve_impl {

struct LevelRule {
  using Value = Int;
  static constexpr int nothing = -1;
  static constexpr auto combine = [](Int a, Int b) { return max(a, b); };

  static constexpr Int factor(Offset /*at*/) { return 0; }
  static constexpr Int add(Int level, Int /*factor*/, Int known) { return max(level, known + 1); }
  static constexpr bool has_diagonal() { return false; }
  static constexpr auto prepare(Int /*row*/, Int /*column*/, Int /*diagonal*/) {
    return [](Int level) { return level; };
  }
};

// A row's key is its level, and in the low bits the logarithm of its lanes.
struct TakeLevelsKernel : LooseGridKernel {
  Sweep<LevelRule> sweep;
  RowWidths widths;
  int low_bits;
  Int *keys, *rows;

  template <Gpu> __device__ void run() const {
    for_each_index(LooseGrid(), 0, sweep.a.rows, [&](Offset row) {
      const int width = low_bits > 0 ? __builtin_ctz(widths(sweep.a.row(row).count)) : 0;
      keys[row] = sweep.result(Int(row), 0) << low_bits | width;
      rows[row] = Int(row);
    });
  }
};

// A block for each stretch.
struct CompletePlanKernel : LooseGridKernel {
  static_assert(LooseGrid::threads == Schedule::stretch_length);
  PlanLevels op;
  int low_bits;
  const Int *keys; // by position

  template <Gpu> __device__ void run() const {
    const Int m = op.a.rows;
    for (Offset each = target::block_index(); each < Schedule::stretches_for(m);
         each += target::block_count()) {
      const Offset position = min<Offset>(each * LooseGrid::threads + target::block_rank(), m - 1);
      op.positions()[op.plan[position]] = Int(position);
      const Int longest = Block<LooseGrid::threads>().reduce(op.length_at(position), larger);
      if (target::block_rank() == 0)
        op.longest_rows()[each] = longest;
    }
    for_each_index(LooseGrid(), 0, Schedule::gates_for(m), [&](Offset i) {
      op.write_gates(
          i, [&](Int position) { return keys[position] >> low_bits; },
          [&](Offset level) {
            const auto below = at_most_int(level * (1 << low_bits) - 1);
            return level <= 0 ? 0 : Int(Indices(keys, 0).from(0).last_up_to(m, below) + 1);
          });
    });
  }
};

} // namespace solve_impl

MGPU_KERNEL(levels, solve_impl::SweepKernel<solve_impl::LevelRule>)
MGPU_KERNEL(take_levels, solve_impl::TakeLevelsKernel)
MGPU_KERNEL(complete, solve_impl::CompletePlanKernel)

inline void plan(Queue &queue, const PlanLevels &op, Int * /*info*/) {
  using namespace solve_impl;
  const Int m = op.a.rows;
  if (m == 0)
    return;
  const int low_bits = m < 1 << 28 ? 3 : 0;
  const Workspace<Int> keys(queue, m, Contents::any);
  {
    const Swept<LevelRule> swept(queue, {}, op.a, {m, op.is_upper}, 1);
    swept.sweep_without_plan(queue);
    const RowWidths widths{lanes_per_row(op.a, 32, RowWidths::per_lane), 32};
    queue.launch(TakeLevelsKernel{{}, swept.kernel, widths, low_bits, keys.data(), op.plan},
                 LooseGrid::blocks_for(m));
  }
  enqueue(queue, RadixSort{keys.data(), op.plan, m, m << low_bits});
  queue.launch(CompletePlanKernel{{}, op, low_bits, keys.data()}, LooseGrid::blocks_for(m));
}

} // namespace mgpu

// The plan on a whole GPU: a sweep finds the levels, and a radix sort orders the rows by them.
#pragma once

#include "kernels/sparse/convert/radix_sort.hpp"
#include "kernels/sparse/solve/sweep.hpp"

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

struct TakeLevelsKernel : LooseGridKernel {
  Sweep<LevelRule> sweep;
  Int *levels, *rows, *crowded;

  template <Gpu> __device__ void run() const {
    if (LooseGrid().rank() == 0)
      *crowded = 0;
    for_each_index(LooseGrid(), 0, sweep.a.rows, [&](Offset row) {
      levels[row] = sweep.result(Int(row), 0);
      rows[row] = Int(row);
    });
  }
};

struct CompletePlanKernel : LooseGridKernel {
  PlanLevels op;
  const Int *levels; // by position

  __device__ void find_crowd() const {
    const Offset long_row = max<Offset>(24, 4 * op.a.average_row());
    const auto is_long = [&](Offset position) {
      return op.a.row(op.plan[position]).count > long_row;
    };
    for_each_index(LooseGrid(), max(0, op.a.rows - Schedule::most_spread), op.a.rows - 1,
                   [&](Offset i) {
                     if (is_long(i) && is_long(i + 1))
                       report_first(Atomically{}, op.crowded(), Int(i + 1));
                   });
  }

  template <Gpu> __device__ void run() const {
    const Int m = op.a.rows;
    find_crowd();
    for_each_index(LooseGrid(), 0, m, [&](Offset i) { op.positions()[op.plan[i]] = Int(i); });
    for_each_index(LooseGrid(), 0, Schedule::gates_for(m), [&](Offset i) {
      op.write_gates(
          i, [&](Int position) { return levels[position]; },
          [&](Offset level) {
            return level <= 0
                       ? 0
                       : Int(Indices(levels, 0).from(0).last_up_to(m, at_most_int(level - 1)) + 1);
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
  const Workspace<Int> levels(queue, m, Contents::any);
  {
    const Swept<LevelRule> swept(queue, {}, op.a, {m, op.is_upper}, 1);
    queue.launch(TakeLevelsKernel{{}, swept.sweep, levels.data(), op.plan, op.crowded()},
                 LooseGrid::blocks_for(m));
  }
  enqueue(queue, RadixSort{levels.data(), op.plan, m, m});
  queue.launch(CompletePlanKernel{{}, op, levels.data()}, LooseGrid::blocks_for(m));
}

} // namespace mgpu

// What a block can tell of a triangle from its plan alone. It only chooses among methods, since the
// plan may be garbage.
#pragma once

#include "kernels/sparse/solve/schedule.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::solve_impl {

struct PlanSurvey {
  float levels = 0; // roughly
  Int longest_row = 0;

  // All threads of any block get the same. The schedule must have longest_rows().
  template <int Threads>
  __device__ static PlanSurvey of(const sparse_impl::RowBlock<Threads> &block,
                                  const Schedule &schedule) {
    const auto both = [](PlanSurvey a, PlanSurvey b) {
      return PlanSurvey{a.levels + b.levels, max(a.longest_row, b.longest_row)};
    };
    const auto with_stretch = [&](PlanSurvey so_far, Offset stretch) {
      const auto position = Int(stretch * Schedule::stretch_length);
      const Int gate = schedule.gate_before(position); // one to two levels back
      const float levels = gate < 0 ? 0 : 1.5F * Schedule::stretch_length / float(position - gate);
      return both(so_far, {levels, schedule.longest_rows()[stretch]});
    };
    return block.reduce(walk_range<4>({block.rank(), Threads}, 0,
                                      Schedule::stretches_for(schedule.rows), PlanSurvey{},
                                      with_stretch),
                        both);
  }

  constexpr bool has_levels_of(Int width, const Schedule &schedule) const {
    return levels * float(width) <= float(schedule.rows);
  }
};

} // namespace mgpu::solve_impl

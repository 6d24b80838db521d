// The order in which a whole GPU takes the rows of a triangle.
#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// A row's level is one more than the highest among the rows that it depends on. A plan holds
//   the rows, sorted by level. A whole GPU puts those of a level that need more lanes last.
//   each row's position among those
//   for every 64 positions a gate: the last position of two levels before, or -1
//   the same gates for the reverse order, which suits the transposed triangle
//   for every 256 positions, a stretch, the length of the longest row
// A block sleeps until its gate's row is done, so that few threads poll at a time.
//
// Nothing in a plan is trusted. Without one, the rows go in their own order.
struct Schedule {
  static constexpr int gate_spacing = 64, stretch_length = 256;
  static constexpr Offset gates_for(Int rows) { return rows / gate_spacing + 1; }
  static constexpr Offset stretches_for(Int rows) {
    return divide_up<Offset>(rows, stretch_length);
  }
  static constexpr Offset plan_length(Int rows) { return 2 * (Offset(rows) + rows / 32) + 3; }

  Int rows;
  bool is_upper; // the triangle that is solved
  const Int *plan = nullptr;
  bool is_reversed = false; // the plan is for its transpose

  constexpr Schedule unplanned() const { return {rows, is_upper}; }
  constexpr bool depends_on(Int row, Int column) const {
    return is_upper ? column > row : column < row;
  }

  // These two give a number in range even for a plan of garbage.
  constexpr Int row_at(Int position) const {
    return plan ? in_range(plan[mirrored(position, is_reversed)]) : mirrored(position, is_upper);
  }
  constexpr Int position_of(Int row) const { return as_position(stored_position(row)); }
  // Its load, and its arithmetic.
  constexpr Int stored_position(Int row) const { return plan ? plan[Offset(rows) + row] : row; }
  constexpr Int as_position(Int stored) const {
    return mirrored(in_range(stored), plan ? is_reversed : is_upper);
  }
  // An earlier position, or -1.
  constexpr Int gate_before(Int position) const {
    const Offset gates = 2 * Offset(rows) + (is_reversed ? gates_for(rows) : 0);
    const Int gate = plan ? plan[gates + position / gate_spacing] : -1;
    return Unsigned(gate) < Unsigned(position) ? gate : -1;
  }
  constexpr const Int *longest_rows() const {
    return plan && !is_reversed ? plan + 2 * (rows + gates_for(rows)) : nullptr;
  }

private:
  constexpr Int mirrored(Int i, bool mirrors) const { return mirrors ? rows - 1 - i : i; }
  constexpr Int in_range(Int i) const { return Int(min(Unsigned(i), Unsigned(rows - 1))); }
};

// The lanes that sum a row. They fix the order of its terms, so they do not depend on the plan.
struct RowWidths {
  static constexpr int per_lane = 4;
  int usual, most;

  constexpr int operator()(Offset length) const {
    return length <= 2 * per_lane * usual
               ? usual
               : power_of_two_for(divide_up<Offset>(length, per_lane), most);
  }
};

// Makes a plan for one triangle of a.
struct PlanLevels {
  Pattern a;
  bool is_upper;
  Int *plan;

  constexpr Int *positions() const { return plan + a.rows; }
  constexpr Int *longest_rows() const { return plan + 2 * (a.rows + Schedule::gates_for(a.rows)); }
  constexpr Int length_at(Offset position) const {
    return at_most_int(a.row(plan[position]).count);
  }

  // start_of(level) is the first position of that level or a higher one.
  template <class LevelAt, class StartOf>
  __device__ void write_gates(Offset i, LevelAt level_at, StartOf start_of) const {
    Int *const gates = positions() + a.rows;
    const auto position = Int(min<Offset>(i * Schedule::gate_spacing, a.rows - 1));
    gates[i] = start_of(Offset(level_at(position)) - 1) - 1;
    gates[Schedule::gates_for(a.rows) + i] =
        a.rows - 1 - start_of(Offset(level_at(a.rows - 1 - position)) + 2);
  }
};

} // namespace mgpu

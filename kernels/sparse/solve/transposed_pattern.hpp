// The pattern of a matrix's transpose, as a long plan keeps it. A transposed solve then only
// gathers the values, where it would otherwise count and sort the entries.
#pragma once

#include "kernels/sparse/solve/schedule.hpp"

namespace mgpu {

// A long plan is a Schedule's, then that of the transpose, and then these arrays.
template <class Word> struct TransposedPattern {
  Word *levels, *starts;
  Word *rows, *sources; // of each entry: its row in the matrix, and its place there

  static constexpr Offset plan_length(Int order, Offset entries) {
    return 2 * Schedule::plan_length(order) + order + 1 + 2 * entries;
  }
  // What a routine uses of an array of this length.
  static constexpr Int used_length(Int order, Offset entries, Int length) {
    return at_most_int(length >= plan_length(order, entries) ? plan_length(order, entries)
                                                             : Schedule::plan_length(order));
  }
  static constexpr TransposedPattern in(Word *plan, const Pattern &a) {
    Word *const levels = plan + Schedule::plan_length(a.rows);
    Word *const starts = levels + Schedule::plan_length(a.rows), *const rows = starts + a.rows + 1;
    return {levels, starts, rows, rows + a.entries};
  }

  constexpr Pattern of(const Pattern &a) const {
    return {a.cols, a.rows, a.entries, {starts, 0}, {rows, 0}};
  }
};

struct PlanTranspose {
  Pattern a;
  TransposedPattern<Int> result;
};

struct PlanSolves {
  PlanLevels plain;
  Int length;

  template <class Then> constexpr void steps(Then &then) const {
    const Pattern &a = plain.a;
    then(plain);
    if (a.rows == 0 || length < TransposedPattern<Int>::plan_length(a.rows, a.entries))
      return;
    const auto transposed = TransposedPattern<Int>::in(plain.plan, a);
    then(PlanTranspose{a, transposed});
    then(PlanLevels{transposed.of(a), !plain.is_upper, transposed.levels});
  }
};

} // namespace mgpu

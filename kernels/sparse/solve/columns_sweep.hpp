// The sweep of a planned triangle with wide levels and many columns. A wave takes one row at a time
// with a lane for each column, so it reads the matrix once and each row of values in one piece. It
// adds the terms in the order of sweep.hpp, which gives the same bits.
#pragma once

#include "kernels/sparse/solve/sweep.hpp"

namespace mgpu::solve_impl {

template <class Rule> struct ColumnsSweepKernel : Sweep<Rule> {
  using Value = typename Rule::Value;
  using Box = WriteOnce<Value>;
  using General = SweepKernel<Rule>;
  static constexpr int threads = General::threads, blocks_each = sizeof(Value) > 8 ? 3 : 4;
  static constexpr int rows_each = 4, held = 4; // for a ticket; loads in flight
  static constexpr int most_entries = 1 << 20;  // of a row, so that its terms count in an int

  RowWidths along;

  struct Sums {
    Value terms, diagonal;
  };
  // The subtrees of a row's sum that wait for their siblings.
  struct Shared {
    Sums pending[__builtin_ctz(widest_wave / General::most_across) + 1][threads];
  };

  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), false, blocks_each}; }

  // Its terms are listed part by part. A part is what one lane of SweepKernel sums.
  struct Row {
    Offset first;
    Int number, position;
    int count, parts, part_length;

    constexpr int terms() const { return parts * part_length; }
  };
  struct Term {
    static constexpr Int none = -1, diagonal = -2;
    Value factor;
    Int position;
  };

  __device__ Row row_at(Int position) const {
    const Int number = this->schedule.row_at(position);
    const Entries entries = this->a.row(number);
    if (this->schedule.position_of(number) != position || entries.count > most_entries)
      this->state->is_stale = 1;
    const auto count = int(min<Offset>(entries.count, most_entries));
    const int parts = count > General::most_for_a_wave / General::most_across
                          ? threads / General::most_across
                          : along(count);
    return {entries.first, number, position, count, parts, max(1, divide_up(count, parts))};
  }

  __device__ Term term_of(const Row &row, int term) const {
    const int i = term / row.part_length + term % row.part_length * row.parts;
    if (term >= row.terms() || i >= row.count)
      return {Value(0), Term::none};
    const Offset at = row.first + (this->schedule.is_upper ? row.count - 1 - i : i);
    const Int column = this->a.columns.narrow(at);
    const Value factor = this->rule.factor(at);
    if (!this->schedule.depends_on(row.number, column))
      return {factor, column == row.number ? Term::diagonal : Term::none};
    const Int position = this->schedule.position_of(column);
    if (position >= row.position)
      this->state->is_stale = 1;
    return {factor, position < row.position ? position : Term::none};
  }

  // Joins a part's sums to those before it: pairwise in what would be a wave, and then in turn.
  __device__ Sums join(Sums sums, int part) const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const auto add_pending = [&](int level) {
      const Sums &earlier = shared.pending[level][target::block_rank()];
      sums.terms = Rule::combine(by_parts(earlier.terms), by_parts(sums.terms));
      sums.diagonal = by_parts(earlier.diagonal) + by_parts(sums.diagonal);
    };
    const int top = __builtin_ctz(along.most), level = min(top, __builtin_ctz(~part));
#pragma nounroll
    for (int below = 0; below < level + (level == top && part >= along.most); ++below)
      add_pending(below);
    shared.pending[level][target::block_rank()] = {by_parts(sums.terms), by_parts(sums.diagonal)};
    return sums;
  }

  // The row's first terms are in the `count` lanes from `lane` on.
  __device__ Sums sum(const Row &row, Int column, Term own, int lane, int count) const {
    const Wave wave = LooseGrid().wave();
    const auto box = [&](Int position) {
      return this->boxes + (Offset(position) * this->columns + column);
    };
    Sums sums = {};
    int part = 0, left = row.part_length;
#pragma nounroll
    for (int term = 0; term < row.terms(); term += held, lane += held, count -= held) {
      if (count == 0) {
        own = term_of(row, term + wave.rank());
        lane = 0;
        count = wave.size();
      }
      Int positions[held];
      Box known[held];
#pragma unroll
      for (int h = 0; h < held; ++h) {
        positions[h] = from_lane(own.position, lane + h);
        known[h] = positions[h] >= 0 ? box(positions[h])->seen() : Box{};
      }
#pragma unroll
      for (int h = 0; h < held; ++h) {
        const Value factor = from_lane(by_parts(own.factor), lane + h);
        if (positions[h] == Term::diagonal)
          sums.diagonal = sums.diagonal + factor;
        if (positions[h] >= 0) {
          for (; !known[h].has_arrived(); known[h] = box(positions[h])->seen())
            target::pause();
          sums.terms = Rule::add(sums.terms, factor, known[h].value());
        }
        if (--left == 0 && row.parts > 1) {
          sums = join(sums, part);
          if (++part < row.parts) {
            sums = {};
            left = row.part_length;
          }
        }
      }
    }
    return sums;
  }

  // The lanes first load the leading terms of all rows at once.
  __device__ void take_rows(Int first, Int column) const {
    const Wave wave = LooseGrid().wave();
    const int lanes = wave.size() / rows_each;
    const int rows = int(min<Int>(rows_each, this->a.rows - first));
    const Row own = row_at(first + min(wave.rank() / lanes, rows - 1));
    const Term leading = term_of(own, wave.rank() % lanes);
    const Int valid = min(column, this->columns - 1);
    if (const Int gate = this->schedule.gate_before(first); gate >= 0)
      while (!this->boxes[Offset(gate) * this->columns + valid].seen().has_arrived())
        target::pause();
#pragma nounroll
    for (int i = 0; i < rows; ++i) {
      const Row row = from_lane(own, i * lanes);
      const Value given = by_parts(this->rule.x(row.number, valid)); // in flight during the sum
      const Sums sums = sum(row, valid, leading, i * lanes, lanes);
      if (column == 0 && this->rule.has_diagonal() && sums.diagonal == Value(0))
        report_first(Atomically{}, &this->state->singular_row, row.number + 1);
      const Value value = this->rule.solver_for(given, sums.diagonal)(
          Rule::combine(by_parts(sums.terms), Value(0)));
      if (column == valid)
        this->boxes[Offset(row.position) * this->columns + column].post(by_parts(value));
    }
  }

  template <Gpu> __device__ void run() const {
    if (!this->state->tiles.has_wide_levels)
      return;
    const Wave wave = LooseGrid().wave();
    const auto groups = Unsigned(divide_up<Int>(this->columns, wave.size()));
#pragma nounroll
    for (;;) {
      const Unsigned ticket = this->state->wave_tickets.draw(wave);
      const Unsigned first = ticket / groups * rows_each;
      if (first >= Unsigned(this->a.rows))
        return;
      take_rows(Int(first), Int(ticket % groups) * wave.size() + wave.rank());
    }
  }
};

} // namespace mgpu::solve_impl

// The sweep of a planned triangle with wide levels, whose time goes to instructions and not to
// waiting. So waves work apart, with nothing in shared memory, and a lane sums several columns. The
// terms are added in the order of sweep.hpp, which gives the same bits.
#pragma once

#include "kernels/sparse/solve/sweep.hpp"

namespace mgpu::solve_impl {

template <class Rule, int Columns> struct WideSweepKernel : Sweep<Rule> {
  using Value = typename Rule::Value;
  using Box = WriteOnce<Value>;
  static constexpr int threads = SweepKernel<Rule>::threads, blocks_each = Columns > 1 ? 3 : 4;
  static constexpr int held = Columns > 1 || sizeof(Value) > 8 ? 2 : 4;

  RowWidths along;
  const Unsigned *tile_starts; // as for a block of SweepKernel with one column

  static constexpr BlockShape shape(Gpu) { return {threads, 0, false, blocks_each}; }

  struct Row {
    Int number, position;
    Entries entries;
  };
  struct Sums {
    Value of_columns[Columns] = {}, diagonal = Value(0);
    Int latest = -1; // the highest position that the row depends on
  };

  // A lane's share of a row. It waits only for the positions before `undone`.
  __device__ Sums add_terms(const Row &row, int first, int step, Int undone, Int left) const {
    const Schedule &schedule = this->schedule;
    const NarrowIndices columns = this->a.columns.from(row.entries.first);
    const int count = first < step ? int(row.entries.count) : 0;
    Sums sums;
#pragma nounroll
    for (int i = first; i < count; i += held * step) {
      Int others[held], positions[held];
      Value factors[held];
      Box known[held][Columns];
#pragma unroll
      for (int h = 0; h < held; ++h) {
        const int own = i + h * step < count ? i + h * step : i;
        const int at = schedule.is_upper ? count - 1 - own : own;
        others[h] = columns[at];
        factors[h] = this->rule.factor(row.entries.first + at);
      }
#pragma unroll
      for (int h = 0; h < held; ++h)
        positions[h] = schedule.position_of(others[h]);
      const auto box = [&](int h, int c) {
        return this->boxes + (Offset(positions[h]) * this->columns +
                              (Columns > 1 ? min(left + c, this->columns - 1) : 0));
      };
#pragma unroll
      for (int h = 0; h < held; ++h) {
        const bool exists = i + h * step < count;
        if (exists && others[h] == row.number)
          sums.diagonal = sums.diagonal + factors[h];
        positions[h] = exists && schedule.depends_on(row.number, others[h]) ? positions[h] : -1;
        sums.latest = max(sums.latest, positions[h]);
#pragma unroll
        for (int c = 0; c < Columns; ++c)
          known[h][c] = Unsigned(positions[h]) < Unsigned(undone) ? box(h, c)->seen() : Box{};
      }
#pragma unroll
      for (int h = 0; h < held; ++h)
        if (Unsigned(positions[h]) < Unsigned(undone))
#pragma unroll
          for (int c = 0; c < Columns; ++c) {
            for (; !known[h][c].has_arrived(); known[h][c] = box(h, c)->seen())
              target::pause();
            sums.of_columns[c] = Rule::add(sums.of_columns[c], factors[h], known[h][c].value());
          }
    }
    return sums;
  }

  // A row that needs another of its wave is summed again once that is done.
  __device__ void take_rows(Int first, int shift, Int left) const {
    const RowLanes lanes(1 << shift);
    const int lane = LooseGrid().wave().rank();
    const Int position = min<Int>(first + (lane >> shift), this->a.rows - 1);
    const Int number = this->schedule.row_at(position);
    const Row row{number, position, this->a.row(number)};
    const int step = along(row.entries.count);
    bool is_stale =
        this->schedule.position_of(number) != position || step > lanes.size() ||
        row.entries.count > SweepKernel<Rule>::most_for_a_wave * along.most / target::wave_size();
    Value given[Columns]; // in flight during the wait
#pragma unroll
    for (int c = 0; c < Columns; ++c)
      given[c] = by_parts(this->rule.x(number, min<Int>(left + c, this->columns - 1)));
    if (const Int gate = this->schedule.gate_before(first); gate >= 0)
      while (!this->boxes[Offset(gate) * this->columns + left].seen().has_arrived())
        target::pause();
    bool is_due = position == first + (lane >> shift);
#pragma nounroll
    for (uint64_t due = target::ballot(is_due); due != 0; due = target::ballot(is_due)) {
      const Int undone = first + (__builtin_ctzll(due) >> shift);
      Sums sums = add_terms(row, lanes.rank(), is_due ? min(step, lanes.size()) : 0, undone, left);
      is_stale |= sums.latest >= position;
      const bool is_ready = lanes.count(sums.latest >= undone && sums.latest < position).total == 0;
#pragma nounroll
      for (int distance = 1; distance < lanes.size(); distance *= 2) {
        sums.diagonal = sums.diagonal + from_lane(by_parts(sums.diagonal), lane ^ distance);
#pragma unroll
        for (Value &sum : sums.of_columns)
          sum = Rule::combine(by_parts(sum), from_lane(by_parts(sum), lane ^ distance));
      }
      if (is_due && is_ready && lanes.rank() == 0)
        finish(row, given, sums, left);
      is_due &= !is_ready;
    }
    if (is_stale)
      this->state->is_stale = 1;
  }

  __device__ void finish(const Row &row, const Value (&given)[Columns], const Sums &sums,
                         Int left) const {
    if (this->rule.has_diagonal() && sums.diagonal == Value(0))
      report_first(Atomically{}, &this->state->singular_row, row.number + 1);
    Value values[Columns];
#pragma unroll
    for (int c = 0; c < Columns; ++c)
      values[c] = this->rule.solver_for(given[c], sums.diagonal)(
          Rule::combine(by_parts(sums.of_columns[c]), Value(0)));
#pragma unroll
    for (int c = 0; c < Columns; ++c)
      if (left + c < this->columns)
        this->boxes[Offset(row.position) * this->columns + left + c].post(by_parts(values[c]));
  }

  template <Gpu> __device__ void run() const {
    if (!this->state->tiles.has_wide_levels)
      return;
    const Wave wave = LooseGrid().wave();
    const auto groups = unsigned(Columns > 1 ? divide_up<Int>(this->columns, Columns) : 1);
    const unsigned tiles = this->state->tiles.count;
#pragma nounroll
    for (;;) {
      const auto ticket = unsigned(this->state->wave_tickets.draw(wave));
      const WaveRows rows = WaveRows::of(ticket / groups, tile_starts, tiles);
      if (rows.first >= Unsigned(this->a.rows))
        return;
      take_rows(Int(rows.first), rows.shift, Int(ticket % groups) * Columns);
    }
  }
};

} // namespace mgpu::solve_impl

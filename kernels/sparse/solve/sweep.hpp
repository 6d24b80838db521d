// A synchronisation-free sweep over a sparse triangle: each row's value comes from those of the
// rows that it depends on. A few lanes take a row, and poll the values of those, in shared
// memory if they are the block's own. Blocks draw their rows by ticket, in the schedule's order, so
// none waits for a block that is not yet running.
//
// A Rule has a Value type, and
//   factor(at), add(sum, factor, known), combine(a, b)   which make up a row's sum
//   nothing                                              a known value that adds nothing
//   prepare(row, column, diagonal)                       the function from sum to value
//   has_diagonal()                                       whether a zero diagonal is singular
#pragma once

#include "kernels/groups/mailbox.hpp"
#include "kernels/groups/write_once.hpp"
#include "kernels/sparse/solve/planned_tiles.hpp"

namespace mgpu::solve_impl {

using namespace sparse_impl;

// Zeroed. A sweep that finds its plan wrong still ends, and a second one goes without the plan.
struct SweepState {
  uint32_t tickets[2];
  uint32_t is_stale;
  TileCensus tiles;
  Int singular_row;
  WaveTickets<Schedule::stretch_length> wave_tickets;
};

template <class Rule> struct Sweep {
  using Value = typename Rule::Value;

  Rule rule;
  Pattern a;
  Schedule schedule;
  Int columns;             // of values for each row
  WriteOnce<Value> *boxes; // by position and column
  SweepState *state;

  // Once the sweeps are done.
  __device__ Value result(Int row, Int column) const {
    const Int position = (state->is_stale ? schedule.unplanned() : schedule).position_of(row);
    return boxes[Offset(position) * columns + column].value();
  }
};

template <class Rule> struct SweepKernel : Sweep<Rule> {
  using Value = typename Rule::Value;
  using Box = WriteOnce<Value>;
  static constexpr int threads = 256, held = sizeof(Value) > 8 ? 2 : 4, most_across = 4;
  static constexpr int most_for_a_wave = 2048; // a longer row gets its whole block

  struct Shared {
    Box near[threads], nothing;
    Offset first_entry, entries; // of a row that the block takes
    Int row;
  };

  RowWidths along; // lanes for a row's entries
  int across;      // and for its columns
  Int repeats = 1; // groups of so many columns that a block takes in turn
  // With a plan: where each tile starts, so that its rows have room for their lanes, and an end.
  Unsigned *tile_starts = nullptr;
  uint32_t round = 1;
  int patience = 8; // the polls after which a wave starts to sleep between them

  // With three blocks on a processor it spills, and the spills outweigh the matrix in traffic.
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), false, 2}; }

  constexpr Offset tickets_each(Int turns) const {
    return divide_up<Offset>(this->columns, Offset(across) * turns);
  }

  // A thread's view of the tile that starts at position `first`. Its rows lie 2^shift threads
  // apart.
  struct Tile {
    Shared &shared;
    Int first, column;
    int shift;
  };

  __device__ Box *far_box(const Tile &tile, Int position) const {
    return this->boxes + (Offset(position) * this->columns + tile.column);
  }
  __device__ Box *box(const Tile &tile, Int position) const {
    return position < tile.first ? far_box(tile, position)
                                 : tile.shared.near + (position - tile.first) * across +
                                       (target::block_rank() & (across - 1));
  }

  struct Row {
    Int number, position;
    Entries entries;
  };

  // The entries that a lane holds at a time. It adds them in their order once all have arrived.
  struct Batch {
    Value factors[held];
    const Box *awaited[held];

    __device__ bool try_to_add(Value &sum) const {
      Box known[held];
      bool have_arrived = true;
#pragma unroll
      for (int h = 0; h < held; ++h)
        known[h] = awaited[h]->seen();
#pragma unroll
      for (int h = 0; h < held; ++h)
        have_arrived &= known[h].has_arrived();
      if (have_arrived)
#pragma unroll
        for (int h = 0; h < held; ++h)
          sum = Rule::add(sum, factors[h], known[h].value());
      return have_arrived;
    }
  };

  // The entries that come last in the sweep are mostly those nearest the diagonal.
  __device__ Offset entry_at(const Row &row, Offset i) const {
    return this->schedule.is_upper ? row.entries.end() - 1 - i : row.entries.first + i;
  }

  // Takes entries i, i + step and so on. Returns `diagonal` plus those that lie on the diagonal.
  __device__ Value load(const Tile &tile, const Row &row, Offset i, int step, Batch &batch,
                        Value diagonal = Value(0)) const {
    Int columns[held], positions[held];
    // These loops only load, so that none of their loads waits for another.
    const Int base = this->a.columns.base;
#pragma unroll
    for (int h = 0; h < held; ++h, i += step) {
      const bool exists = i < row.entries.count;
      columns[h] = exists ? this->a.columns.from(entry_at(row, i)).stored(0) : base - 1;
      batch.factors[h] = exists ? this->rule.factor(entry_at(row, i)) : Value(0);
    }
    const auto is_earlier = [&](int h) {
      return columns[h] >= 0 && this->schedule.depends_on(row.number, columns[h]);
    };
#pragma unroll
    for (int h = 0; h < held; ++h) {
      columns[h] -= base;
      positions[h] = is_earlier(h) ? this->schedule.stored_position(columns[h]) : 0;
    }
#pragma unroll
    for (int h = 0; h < held; ++h)
      positions[h] = is_earlier(h) ? this->schedule.as_position(positions[h]) : -1;
#pragma unroll
    for (int h = 0; h < held; ++h) {
      if (positions[h] >= row.position)
        this->state->is_stale = 1;
      const bool counts = Unsigned(positions[h]) < Unsigned(row.position);
      diagonal = select(columns[h] == row.number, diagonal + batch.factors[h], diagonal);
      batch.factors[h] = select(counts, batch.factors[h], Value(0));
      batch.awaited[h] = counts ? box(tile, positions[h]) : &tile.shared.nothing;
    }
    return diagonal;
  }

  __device__ auto prepare(const Tile &tile, const Row &row, Value diagonal, bool is_mine) const {
    if (is_mine && this->rule.has_diagonal() && diagonal == Value(0))
      report_first(Atomically{}, &this->state->singular_row, row.number + 1);
    return this->rule.prepare(row.number, tile.column, diagonal);
  }
  __device__ void post(const Tile &tile, Int position, Value value) const {
    box(tile, position)->post(value);
    far_box(tile, position)->post(value);
  }

  // Idle lanes would turn a sum of -0 into 0, so that is always done.
  __device__ Value total_of(const auto &group, Value sum) const {
    return Rule::combine(group.reduce(sum, Rule::combine, across), Value(0));
  }

  // None of the group's threads has an earlier row left to do, so they may simply wait.
  template <class Group>
  __device__ void take_together(const Group &group, const Tile &tile, const Row &row,
                                int step) const {
    const int own = group.rank() / across;
    Value sum = Value(0), diagonal = Value(0);
#pragma nounroll
    for (Offset i = own; own < step && i < row.entries.count; i += held * step) {
      Batch batch;
      diagonal = load(tile, row, i, step, batch, diagonal);
      while (!batch.try_to_add(sum)) {
      }
    }
    sum = total_of(group, sum);
    diagonal = group.reduce(diagonal, plus, across);
    if (group.rank() < across)
      post(tile, row.position, prepare(tile, row, diagonal, true)(sum));
  }

  // The wave's rows, where they are `wanted`. A lane may wait for another, so they poll in turn.
  __device__ void take_rows(const Tile &tile, const Row &given, bool is_wanted) const {
    const RowLanes lanes(1 << tile.shift), wave(target::wave_size());
    const int step = along(given.entries.count);
    // Such a row waits until the whole wave is free for it.
    const bool is_long = is_wanted && (step * across > lanes.size() ||
                                       given.entries.count > 2 * RowWidths::per_lane * step);
    int next = lanes.rank() / across;
    const Row row{
        given.number,
        given.position,
        {given.entries.first, is_wanted && !is_long && next < step ? given.entries.count : 0}};
    Batch batch;
    Value sum = Value(0), diagonal = load(tile, row, next, step, batch);
    if (this->rule.has_diagonal()) {
#pragma unroll 2
      for (int i = next + held * step; i < int(row.entries.count); i += step)
        if (this->a.columns.narrow(entry_at(row, i)) == row.number)
          diagonal = diagonal + this->rule.factor(entry_at(row, i));
      diagonal = lanes.reduce(diagonal, plus, across);
    }
    const auto finish = prepare(tile, row, diagonal, is_wanted && !is_long);
    if (const Int gate = this->schedule.gate_before(tile.first); gate >= 0)
      while (!far_box(tile, gate)->seen().has_arrived())
        target::pause();

    const uint64_t own_lanes = lanes.mask(), long_rows = target::ballot(is_long);
    bool is_summing = is_wanted && !is_long;
    int idle = 0;
#pragma nounroll
    for (uint64_t undone = target::ballot(is_wanted); undone != 0;) {
      if (is_summing && batch.try_to_add(sum)) {
        next += held * step;
        is_summing = next < int(row.entries.count);
        idle = 0;
        if (is_summing)
          load(tile, row, next, step, batch);
      }
      const bool is_ready = ((target::ballot(is_summing) | long_rows | ~undone) & own_lanes) == 0;
      if (const uint64_t ready = target::ballot(is_ready)) {
        const Value total = total_of(lanes, sum);
        if (is_ready && lanes.rank() < across)
          post(tile, row.position, finish(total));
        undone &= ~ready;
      } else if (const int lowest = __builtin_ctzll(undone); long_rows >> lowest & 1) {
        take_together(wave, tile, from_lane(given, lowest), from_lane(step, lowest));
        undone &= ~from_lane(own_lanes, lowest);
      } else if (idle += idle < patience + 64; target::vote_all(idle > patience)) {
        for (int turn = patience; turn < idle; turn += 16)
          target::pause();
      }
    }
  }

  // For the group of columns that the tile names.
  __device__ void take_columns(const Tile &tile, const Row &row, bool exists) const {
    const RowBlock<threads> block;
    const int local = block.rank() >> tile.shift;
    tile.shared.near[block.rank()] = {};
    const bool is_very_long = exists && row.entries.count > most_for_a_wave / across;
    // The rows up to each very long one, and then that.
#pragma nounroll
    for (int done = 0; done < threads;) {
      const int end = block.reduce(is_very_long && local >= done ? local : threads,
                                   [](int x, int y) { return min(x, y); });
      take_rows(tile, row, exists && local >= done && local < end);
      done = end + 1;
      if (end == threads)
        break;
      if (block.rank() == end << tile.shift) {
        tile.shared.row = row.number;
        tile.shared.first_entry = row.entries.first;
        tile.shared.entries = row.entries.count;
      }
      block.sync();
      take_together(
          block, tile,
          {tile.shared.row, tile.first + end, {tile.shared.first_entry, tile.shared.entries}},
          threads / across);
    }
    block.sync(); // also since a ticket that is drawn early would hold its rows back
  }

  __device__ void take_tile(Tile tile, Int turns) const {
    const int local = target::block_rank() >> tile.shift;
    const bool exists = local < this->a.rows - tile.first;
    const Int position = exists ? tile.first + local : tile.first,
              number = this->schedule.row_at(position);
    const Row row{number, position, this->a.row(number)};
    if (this->schedule.position_of(number) != position)
      this->state->is_stale = 1;
    const Int end = tile.column + min<Int>(turns * across, this->columns - tile.column);
#pragma nounroll
    for (Unsigned left = tile.column; left < Unsigned(end); left += across) {
      tile.column = Int(min<Unsigned>(left + (target::block_rank() & (across - 1)), end - 1));
      take_columns(tile, row, exists);
    }
  }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    if (round > 1 ? !this->state->is_stale : this->state->tiles.has_wide_levels)
      return;
    if (block.rank() == 0)
      shared.nothing.post(Value(Rule::nothing));
    // A block that took a very long row's columns in turn would hold up all others.
    const Int turns = this->state->tiles.longest_row > most_for_a_wave / across ? 1 : repeats;
    const auto each = unsigned(tickets_each(turns));
    const Unsigned usual = threads / (along.usual * across), rows = this->a.rows;
    const Unsigned tiles = tile_starts ? this->state->tiles.count : (rows - 1) / usual + 1;
    for (unsigned ticket = 0;;) {
      if (block.rank() == 0)
        ticket = target::fetch_add(&this->state->tickets[round - 1], 1U);
      ticket = block.broadcast(ticket, 0);
      const Unsigned tile = ticket / each;
      if (tile >= tiles)
        return;
      const Unsigned first = tile_starts ? tile_starts[tile] : tile * usual;
      const Unsigned size = tile_starts ? tile_starts[tile + 1] - first : usual;
      if (first >= rows)
        return;
      take_tile({shared, Int(first), Int(ticket % each) * across * turns,
                 __builtin_ctz(threads) - __builtin_ctzll(size)},
                turns);
    }
  }
};

} // namespace mgpu::solve_impl

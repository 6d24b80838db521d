// A synchronisation-free sweep over a sparse triangle: each row's value comes from those of the
// rows that it depends on. A few lanes take a row, and poll the mailboxes of those, in shared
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
#include "kernels/sparse/solve/schedule.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::solve_impl {

using namespace sparse_impl;

// Zeroed. A sweep that finds its plan wrong still ends, and a second one goes without the plan.
struct SweepState {
  uint32_t tickets[2];
  uint32_t is_stale;
  Int singular_row;
};

template <class Rule> struct Sweep {
  using Value = typename Rule::Value;

  Rule rule;
  Pattern a;
  Schedule schedule;
  Int columns;           // of values for each row
  Mailbox<Value> *boxes; // by position and column
  SweepState *state;

  // Once the sweeps are done.
  __device__ Value result(Int row, Int column) const {
    const Int position = (state->is_stale ? schedule.unplanned() : schedule).position_of(row);
    Value value;
    boxes[Offset(position) * columns + column].peek(0, value);
    return value;
  }
};

template <class Rule> struct SweepKernel : Sweep<Rule> {
  using Value = typename Rule::Value;
  using Box = Mailbox<Value>;
  static constexpr int threads = 256, held = sizeof(Value) > 8 ? 2 : 4, most_across = 4;
  // A row with more entries for each of its lanes gets its whole wave, or then its whole block.
  static constexpr int most_for_a_lane = 24, most_for_a_wave = 2048;

  struct Shared {
    Box near[threads], nothing;
    Offset first_entry, entries; // of a row that the block takes
    Int row;
  };

  int along, across; // lanes for a row's entries, and for its columns
  uint32_t round;
  int patience; // the polls after which a wave starts to sleep between them

  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), false, 3}; }

  constexpr Offset column_groups() const { return divide_up<Offset>(this->columns, across); }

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

    __device__ bool try_to_add(uint32_t round, Value &sum) const {
      Value known[held];
      bool have_arrived = true;
#pragma unroll
      for (int h = 0; h < held; ++h)
        have_arrived &= awaited[h]->peek(round, known[h]);
      if (have_arrived)
#pragma unroll
        for (int h = 0; h < held; ++h)
          sum = Rule::add(sum, factors[h], known[h]);
      return have_arrived;
    }
  };

  // The entries that come last in the sweep are mostly those nearest the diagonal.
  __device__ Offset entry_at(const Row &row, Offset i) const {
    return this->schedule.is_upper ? row.entries.end() - 1 - i : row.entries.first + i;
  }

  // Takes entries i, i + step and so on. Returns the sum of those that lie on the diagonal.
  __device__ Value load(const Tile &tile, const Row &row, Offset i, int step, Batch &batch) const {
    Int columns[held], positions[held];
    Value diagonal = Value(0);
#pragma unroll
    for (int h = 0; h < held; ++h, i += step) {
      columns[h] = i < row.entries.count ? this->a.columns.narrow(entry_at(row, i)) : -1;
      batch.factors[h] = i < row.entries.count ? this->rule.factor(entry_at(row, i)) : Value(0);
    }
#pragma unroll
    for (int h = 0; h < held; ++h) {
      const bool counts = columns[h] >= 0 && this->schedule.depends_on(row.number, columns[h]);
      positions[h] = counts ? this->schedule.position_of(columns[h]) : -1;
    }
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
    box(tile, position)->post(round, value);
    far_box(tile, position)->post(round, value);
  }

  // None of the group's threads has an earlier row left to do, so they may simply wait.
  template <class Group>
  __device__ void take_together(const Group &group, const Tile &tile, const Row &row) const {
    const int step = group.size() / across;
    Value sum = Value(0), diagonal = Value(0);
#pragma nounroll
    for (Offset i = group.rank() / across; i < row.entries.count; i += held * step) {
      Batch batch;
      diagonal = diagonal + load(tile, row, i, step, batch);
      while (!batch.try_to_add(round, sum)) {
      }
    }
    sum = group.reduce(sum, Rule::combine, across);
    diagonal = group.reduce(diagonal, plus, across);
    if (group.rank() < across)
      post(tile, row.position, prepare(tile, row, diagonal, true)(sum));
  }

  // The wave's rows, where they are `wanted`. A lane may wait for another, so they poll in turn.
  __device__ void take_rows(const Tile &tile, const Row &given, bool is_wanted) const {
    const RowLanes lanes(along * across), wave(target::wave_size());
    const bool is_long = is_wanted && given.entries.count > most_for_a_lane * along;
    const Row row{given.number,
                  given.position,
                  {given.entries.first, is_wanted && !is_long ? given.entries.count : 0}};
    int next = lanes.rank() / across;
    Batch batch;
    Value sum = Value(0), diagonal = load(tile, row, next, along, batch);
    if (this->rule.has_diagonal()) {
#pragma unroll 2
      for (int i = next + held * along; i < int(row.entries.count); i += along)
        if (this->a.columns.narrow(entry_at(row, i)) == row.number)
          diagonal = diagonal + this->rule.factor(entry_at(row, i));
      diagonal = lanes.reduce(diagonal, plus, across);
    }
    const auto finish = prepare(tile, row, diagonal, is_wanted && !is_long);
    if (const Int gate = this->schedule.gate_before(tile.first); gate >= 0)
      for (Value ignored; !far_box(tile, gate)->peek(round, ignored);)
        target::pause();

    const uint64_t own_lanes = lanes.mask(), long_rows = target::ballot(is_long);
    bool is_summing = is_wanted && !is_long;
    int idle = 0;
#pragma nounroll
    for (uint64_t undone = target::ballot(is_wanted); undone != 0;) {
      if (is_summing && batch.try_to_add(round, sum)) {
        next += held * along;
        is_summing = next < int(row.entries.count);
        idle = 0;
        if (is_summing)
          load(tile, row, next, along, batch);
      }
      const bool is_ready = ((target::ballot(is_summing) | long_rows | ~undone) & own_lanes) == 0;
      if (const uint64_t ready = target::ballot(is_ready)) {
        const Value total = lanes.reduce(sum, Rule::combine, across);
        if (is_ready && lanes.rank() < across)
          post(tile, row.position, finish(total));
        undone &= ~ready;
      } else if (const int lowest = __builtin_ctzll(undone); long_rows >> lowest & 1) {
        take_together(wave, tile, from_lane(given, lowest));
        undone &= ~from_lane(own_lanes, lowest);
      } else if (idle += idle < patience + 64; target::vote_all(idle > patience)) {
        for (int turn = patience; turn < idle; turn += 16)
          target::pause();
      }
    }
  }

  __device__ void take_tile(const Tile &tile) const {
    const RowBlock<threads> block;
    const int local = block.rank() >> tile.shift;
    const bool exists =
        local < this->a.rows - tile.first && block.rank() - (local << tile.shift) < along * across;
    const Int position = exists ? tile.first + local : tile.first,
              number = this->schedule.row_at(position);
    const Row row{number, position, this->a.row(number)};
    if (this->schedule.position_of(number) != position)
      this->state->is_stale = 1;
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
        tile.shared.row = number;
        tile.shared.first_entry = row.entries.first;
        tile.shared.entries = row.entries.count;
      }
      block.sync();
      take_together(
          block, tile,
          {tile.shared.row, tile.first + end, {tile.shared.first_entry, tile.shared.entries}});
    }
  }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    if (round > 1 && !this->state->is_stale)
      return;
    if (block.rank() == 0)
      shared.nothing.post(round, Value(Rule::nothing));
    const int close = __builtin_ctz(along * across), far = __builtin_ctz(target::wave_size());
    const Int first_spread = this->schedule.first_spread(), rows = this->a.rows;
    const auto groups = unsigned(column_groups());
    const Unsigned close_tiles =
        (first_spread < rows ? first_spread : rows + Unsigned(threads >> close) - 1) /
        (threads >> close);
    for (unsigned ticket = 0;;) {
      block.sync(); // a ticket that is drawn early would hold its rows back
      if (block.rank() == 0)
        ticket = target::fetch_add(&this->state->tickets[round - 1], 1U);
      ticket = block.broadcast(ticket, 0);
      const Unsigned tile = ticket / groups,
                     first = min(tile, close_tiles) * (threads >> close) +
                             (tile - min(tile, close_tiles)) * (threads >> far);
      if (first >= Unsigned(rows))
        return;
      const Int column = Int(ticket % groups) * across + (block.rank() & (across - 1));
      take_tile(
          {shared, Int(first), min(column, this->columns - 1), tile < close_tiles ? close : far});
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
    int along = lanes_per_row(a, wave_size, Kernel::held);
    // A small matrix would leave threads idle, so its rows get more lanes.
    while (along < 8 && Offset(a.rows) * columns * along < Offset(queue.processors) * 512)
      along *= 2;
    const int across = power_of_two_for(columns, min(Kernel::most_across, wave_size / along));
    Kernel kernel{sweep, along, across, 1, schedule.plan ? 64 : 8};
    const Offset threads = Offset(a.rows) * (schedule.plan ? wave_size : along * across);
    const Offset blocks = min(divide_up<Offset>(threads, Kernel::threads) * kernel.column_groups(),
                              Offset(4) * queue.processors);
    queue.launch(kernel, blocks);
    kernel.schedule = schedule.unplanned();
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

// The kernel of the incomplete factorisations. A wave takes a row, or in wide levels several short
// ones, in shared memory if they fit. It polls a copy of each finished entry that it needs. Waves
// draw their rows by ticket, in order of level.
#pragma once

#include "kernels/groups/mailbox.hpp"
#include "kernels/groups/write_once.hpp"
#include "kernels/sparse/incomplete/incomplete_group.hpp"
#include "kernels/sparse/solve/planned_tiles.hpp"

namespace mgpu::incomplete_impl {

using namespace sparse_impl;

// Zeroed.
struct FactorState {
  WaveTickets<256> tickets;
  solve_impl::TileCensus tiles;
  uint32_t is_stale;
  Int fault;
};

// The lanes for a row in a wide level: one for each entry of one of its triangles.
struct FactorWidths {
  int usual, most, triangles;

  constexpr int operator()(Offset length) const {
    return max(usual, power_of_two_for(length / triangles, most));
  }
};

template <class T, bool IsCholesky> struct FactorKernel {
  static constexpr int threads = Schedule::stretch_length, per_lane = 4,
                       lane_bytes = per_lane * (sizeof(T) + sizeof(Int));
  static constexpr int blocks_each = sizeof(T) == 16 ? 3 : 4;
  IncompleteFactors<T> op;
  FactorState *state;
  const Unsigned *diagonals;
  WriteOnce<T> *finished; // by entry
  int usual_lanes;
  const Unsigned *tile_starts;
  Int *info;

  static constexpr BlockShape shape(Gpu) {
    return {threads, threads * lane_bytes, false, blocks_each};
  }

  // What a row gives to later ones: its pivot, and then the entries after that, or in a Cholesky
  // factor those before.
  struct Earlier {
    Offset pivot = 0;
    Unsigned count = 0;

    constexpr Offset at(Unsigned i) const { return IsCholesky ? pivot - i : pivot + i; }
  };
  __device__ Earlier look_up(Int row) const {
    const Entries entries = op.a.row(row);
    const Unsigned before = diagonals[row];
    return {entries.first + Offset(before),
            IsCholesky ? before + 1 : Unsigned(entries.count) - before};
  }
  // Its entry with this column, or else its count.
  __device__ Unsigned find(const Earlier &row, Int column) const {
    const Offset first = IsCholesky ? row.at(row.count - 1) : row.pivot;
    const Int i = op.a.columns.from(first).find(row.count, column);
    return i < 0 ? row.count : IsCholesky ? row.count - 1 - i : i;
  }

  // As `eliminate` in incomplete_group.hpp, but with the earlier row's values as they arrive.
  __device__ void take_out(const RowLanes &lanes, const RowPart<T> &own, Unsigned e,
                           const Earlier &row) const {
    const RowPart<T> part = IsCholesky ? own.first(e) : own.from(e + 1);
    // With the second case, lanes that suit the own row take a sum in one round.
    const bool searches_other =
        row.count / 4 > max<Unsigned>(part.count, target::wave_size()) ||
        (IsCholesky && 2 * part.count < Unsigned(target::wave_size()) &&
         row.count > Unsigned(max(usual_lanes, power_of_two_for(part.count + 1, widest_wave))));
    const Unsigned count = searches_other ? part.count + 1 : row.count;
    T multiplier = row.count > 0 ? by_parts(own[e]) : T(0), sum = T(0);
    Real<T> root = 1;
    in_step(lanes, count, [&](Unsigned i, bool exists) {
      const Unsigned theirs = !exists                   ? row.count
                              : searches_other && i > 0 ? find(row, part.columns[i - 1])
                                                        : i;
      WriteOnce<T> seen = {};
      Int mine = -1;
      if (theirs < row.count) {
        seen = finished[row.at(theirs)].seen();
        if (i > 0)
          mine = searches_other
                     ? Int(i - 1)
                     : part.columns.find(part.count, op.a.columns.narrow(row.at(theirs)));
      }
      const bool is_wanted = exists && (i == 0 || mine >= 0);
      while (lanes.any(is_wanted && !seen.has_arrived())) {
        target::pause();
        if (is_wanted && !seen.has_arrived())
          seen = finished[row.at(theirs)].seen();
      }
      const T value = seen.value();
      if (i == Unsigned(lanes.rank())) {
        const T pivot = lanes.broadcast(value, 0);
        root = real_part(pivot);
        if (!IsCholesky)
          multiplier = divide(multiplier, select(row.count > 0, pivot, T(1)));
      }
      if (mine >= 0 && IsCholesky)
        sum = multiply_add(by_parts(part[mine]), conjugate(value), sum);
      else if (mine >= 0)
        part[mine] = multiply_add(-multiplier, value, by_parts(part[mine]));
    });
    if (IsCholesky)
      multiplier = over(multiplier - lanes.reduce(sum, plus), row.count > 0 ? root : 1);
    lanes.sync();
    if (lanes.rank() == 0 && row.count > 0)
      own[e] = by_parts(multiplier);
    lanes.sync();
  }

  // Returns false to leave the row to the whole wave. A few lanes keep it only if they need no row
  // of their wave, and add the terms of a sum as the wave would, one in each lane.
  __device__ bool factor_row(const RowLanes &lanes, const Schedule &schedule, Int first_of_wave,
                             RowTask task) const {
    const bool is_whole_wave = lanes.size() == target::wave_size();
    const Entries entries = task.in(op.a.starts);
    Unsigned diagonal = task.is_mine ? diagonals[task.row] : 0;
    RowPart<T> own = RowPart<T>::of(op, entries);
    if (IsCholesky && task.is_mine)
      own.count = diagonal + 1;
    const Int k = Unsigned(lanes.rank()) < diagonal ? own.columns[lanes.rank()] : -1;
    Earlier earlier = k >= 0 ? look_up(k) : Earlier{};
    const bool is_copied = own.count <= Unsigned(lanes.size()) * per_lane;
    const bool is_left =
        !is_whole_wave &&
        lanes.count(!is_copied || (IsCholesky && diagonal > Unsigned(lanes.size())) ||
                    (k >= 0 && schedule.position_of(k) >= first_of_wave))
                .total > 0;
    if (is_left)
      own.count = diagonal = 0, earlier = {};
    if (is_copied)
      own = in_shared_memory(lanes, own);
    lanes.sync();
#pragma nounroll
    for (Unsigned e = 0; lanes.any(e < diagonal); ++e) {
      const int source = int(e) & (lanes.size() - 1);
      if (source == 0 && e > 0)
        earlier = e + lanes.rank() < diagonal ? look_up(own.columns[e + lanes.rank()]) : Earlier{};
      take_out(lanes, own, e, lanes.broadcast(earlier, source));
    }
    const bool is_good = finish_pivot(lanes, IsCholesky, own, diagonal);
    for_each_below(lanes, own.count, [&](Unsigned e) {
      const T value = by_parts(own[e]);
      if (IsCholesky || e >= diagonal)
        finished[entries.first + e].post(value);
      op.values[entries.first + e] = by_parts(value);
    });
    lanes.sync();
    if (lanes.rank() == 0 && !is_good && info)
      report_first(Atomically{}, info, task.row + 1);
    return !is_left;
  }

  __device__ static RowPart<T> in_shared_memory(const RowLanes &lanes, const RowPart<T> &stored) {
    char *const memory = static_cast<char *>(target::block_memory<threads * lane_bytes>()) +
                         (target::block_rank() - lanes.rank()) * lane_bytes;
    T *const values = reinterpret_cast<T *>(memory);
    Int *const columns = reinterpret_cast<Int *>(values + lanes.size() * per_lane);
    for_each_below(lanes, stored.count, [&](Unsigned e) {
      columns[e] = stored.columns[e];
      values[e] = by_parts(stored[e]);
    });
    return {Indices(columns, 0).from(0), values, stored.count};
  }

  template <Gpu> __device__ void run() const {
    const Wave wave = LooseGrid().wave();
    if (state->fault != 0) {
      if (info && target::block_rank() == 0)
        *info = state->fault;
      return;
    }
    const Schedule schedule{op.a.rows, false, state->is_stale ? nullptr : op.plan};
    const bool shares_waves = state->tiles.has_wide_levels && !state->is_stale;
    for (;;) {
      const Unsigned ticket = state->tickets.draw(wave);
      const auto [first, shift] =
          shares_waves ? solve_impl::WaveRows::of(ticket, tile_starts, state->tiles.count)
                       : solve_impl::WaveRows{ticket, __builtin_ctz(wave.size())};
      const int width = 1 << shift;
      if (first >= Unsigned(op.a.rows))
        return;
      Unsigned position = first + (wave.rank() >> shift);
      uint64_t waiting = 0;
#pragma nounroll
      for (int lanes = width;; lanes = wave.size()) {
        const bool exists = position < Unsigned(op.a.rows);
        const bool is_done = factor_row(RowLanes(lanes), schedule, Int(first),
                                        {schedule.row_at(exists ? Int(position) : 0), exists});
        waiting |= target::ballot(!is_done && (wave.rank() & (width - 1)) == 0);
        if (waiting == 0)
          break;
        position = first + (__builtin_ctzll(waiting) >> shift);
        waiting &= waiting - 1;
      }
    }
  }
};

template <bool IsCholesky, class T>
void launch_factors(Queue &queue, const IncompleteFactors<T> &op, FactorState *state,
                    const Unsigned *diagonals, Int *info) {
  using Kernel = FactorKernel<T, IsCholesky>;
  const int wave_size = traits_of(queue.gpu).wave_size;
  const Offset half_row = IsCholesky ? op.a.average_row() : op.a.average_row() / 2 + 1;
  const Offset resident = Offset(Kernel::blocks_each) * queue.processors;
  const Offset waves_each = Kernel::threads / wave_size;
  const Workspace<WriteOnce<T>> finished(queue, op.a.entries);
  // A small matrix has lanes to spare.
  const int triangles = IsCholesky || op.a.rows < 64 * resident * waves_each ? 1 : 2;
  const FactorWidths widths{power_of_two_for(half_row, wave_size), wave_size, triangles};
  using Cut = solve_impl::CutTilesKernel<FactorWidths>;
  const auto wide_level = Int(resident * waves_each / 3);
  const bool is_cut = widths.usual < wave_size && op.a.rows >= wide_level;
  const Workspace<Unsigned> tile_starts(queue, is_cut ? Cut::most_tiles(queue, op.a.rows) + 1 : 0,
                                        Contents::any);
  const Cut cut{.schedule = {op.a.rows, false, op.plan},
                .lanes_for = widths,
                .across = 1,
                .wide_level = wide_level,
                .longest_row = largest_int,
                .starts = tile_starts.data(),
                .census = &state->tiles};
  queue.launch(cut, is_cut ? cut.blocks() : 0);
  queue.launch(
      Kernel{op, state, diagonals, finished.data(), widths.usual, tile_starts.data(), info},
      min(divide_up<Offset>(op.a.rows, waves_each), resident));
}

} // namespace mgpu::incomplete_impl

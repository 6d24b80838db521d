// Incomplete factorisations on a whole GPU. A wave takes a row, in shared memory if it fits, and
// waits for each earlier row that it needs. Blocks draw their rows by ticket, in order of level.
#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/sparse/solve/incomplete_group.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {
namespace solve_impl {

using namespace sparse_impl;

// Zeroed.
struct FactorState {
  Unsigned ticket;
  uint32_t is_stale;
  Int fault;
};

// Checks the pattern and the plan.
struct CheckRows : RowWork {
  Pattern a;
  Schedule schedule;
  FactorState *state;

  constexpr Int rows() const { return a.rows; }
  constexpr Offset length(Int row) const { return a.row(row).count; }

  template <class Group> __device__ bool run(const Group &group, RowTask task) const {
    const Entries entries = task.in(a.starts);
    const Int position = schedule.position_of(task.row);
    bool is_stale = schedule.row_at(position) != task.row;
    for_each_index(group, entries.first, entries.end(), [&](Offset at) {
      const Int column = a.columns.narrow(at);
      is_stale |= column < task.row && schedule.position_of(column) >= position;
    });
    if (is_stale)
      state->is_stale = 1;
    if (const Int fault = fault_of_row(group, a, task.row, entries);
        fault != 0 && task.is_mine && group.rank() == 0)
      report_first(group, &state->fault, fault);
    return true;
  }
};

template <class T> struct FactorKernel {
  static constexpr int threads = 256, per_lane = 4,
                       lane_bytes = per_lane * (sizeof(T) + sizeof(Int));
  IncompleteFactors<T> op;
  FactorState *state;
  uint32_t *signals; // once a row is done, the place of its diagonal counted from 1
  Int *info;

  static constexpr BlockShape shape(Gpu) { return {threads, threads * lane_bytes, false, 4}; }

  // Each lane polls one of the earlier rows.
  __device__ void eliminate_all(const Wave &wave, const RowPart<T> &own, Unsigned diagonal) const {
#pragma nounroll
    for (Unsigned first = 0; first < diagonal; first += wave.size()) {
      const int count = int(min<Unsigned>(wave.size(), diagonal - first));
      const Int k = own.columns[first + min(wave.rank(), count - 1)];
      const Entries entries = op.a.row(k);
      uint32_t signal = 0;
#pragma nounroll
      for (int done = 0; done < count;) {
        if (signal == 0)
          signal = target::load_acquire(signals + k);
        const uint64_t missing = target::ballot(signal == 0);
        const int ready = missing == 0 ? count : __builtin_ctzll(missing);
        if (ready == done)
          target::pause();
        wave.sync();
#pragma nounroll
        for (; done < ready; ++done)
          eliminate(wave, op.is_cholesky, own, first + done,
                    RowPart<T>::of(op, wave.read_lane(entries, done)),
                    wave.read_lane(signal, done) - 1);
      }
    }
  }

  __device__ void factor_row(const Wave &wave, Int row) const {
    const auto stored = RowPart<T>::of(op, op.a.row(row));
    char *const memory = static_cast<char *>(target::block_memory<threads * lane_bytes>()) +
                         (target::block_rank() - wave.rank()) * lane_bytes;
    T *const values = reinterpret_cast<T *>(memory);
    Int *const columns = reinterpret_cast<Int *>(values + wave.size() * per_lane);
    const bool is_copied = stored.count <= Unsigned(wave.size()) * per_lane;
    RowPart<T> own = stored;
    if (is_copied) {
      own = {Indices(columns, 0).from(0), values, stored.count};
      for_each_below(wave, own.count, [&](Unsigned e) {
        columns[e] = stored.columns[e];
        values[e] = by_parts(stored[e]);
      });
    }
    wave.sync();
    const Unsigned diagonal = own.columns.last_up_to(own.count, row);
    eliminate_all(wave, own, diagonal);
    const bool is_good = finish_pivot(wave, op.is_cholesky, own, diagonal);
    if (is_copied)
      for_each_below(wave, op.is_cholesky ? diagonal + 1 : own.count,
                     [&](Unsigned e) { stored[e] = by_parts(values[e]); });
    wave.sync();
    if (wave.rank() == 0) {
      target::fetch_add_release(signals + row, uint32_t(diagonal + 1));
      if (!is_good && info)
        report_first(Atomically{}, info, row + 1);
    }
  }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const Wave wave = LooseGrid().wave();
    if (state->fault != 0) {
      if (info && block.rank() == 0)
        *info = state->fault;
      return;
    }
    const Schedule schedule{op.a.rows, false, state->is_stale ? nullptr : op.plan};
    for (Unsigned first = 0;;) {
      if (block.rank() == 0)
        first = target::fetch_add(&state->ticket, Unsigned(threads / wave.size()));
      first = block.broadcast(first, 0);
      if (first >= Unsigned(op.a.rows))
        return;
      if (const Unsigned position = first + block.rank() / wave.size();
          position < Unsigned(op.a.rows))
        factor_row(wave, schedule.row_at(Int(position)));
    }
  }
};

} // namespace solve_impl

MGPU_ROW_KERNELS(check, solve_impl::CheckRows)

template <class T> void plan(Queue &queue, const IncompleteFactors<T> &given, Int *info) {
  using namespace solve_impl;
  const Int m = given.a.rows;
  if (m == 0)
    return;
  if (queue.reference)
    return launch_as_grid(queue, given, info);
  // In their own order, the rows in flight may all lie on one chain.
  const Workspace<Int> own_plan(queue, given.plan ? 0 : Schedule::plan_length(m), Contents::any);
  IncompleteFactors<T> op = given;
  if (!given.plan) {
    enqueue(queue, PlanLevels{op.a, false, own_plan.data()});
    op.plan = own_plan.data();
  }
  constexpr int words_of_state = 32;
  const Workspace<uint32_t> memory(queue, words_of_state + size_t(m));
  auto *const state = reinterpret_cast<FactorState *>(memory.data());
  launch_by_rows(queue, CheckRows{{}, op.a, {m, false, op.plan}, state}, op.a.entries);
  const Offset waves_each = FactorKernel<T>::threads / traits_of(queue.gpu).wave_size;
  queue.launch(FactorKernel<T>{op, state, memory.data() + words_of_state, info},
               min(divide_up<Offset>(m, waves_each), Offset(4) * queue.processors));
}

MGPU_KERNEL(reference, GridKernel<IncompleteFactors<Scalar>>)
MGPU_KERNEL(factor, solve_impl::FactorKernel<Scalar>)

} // namespace mgpu

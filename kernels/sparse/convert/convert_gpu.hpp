// Sparse conversions on a whole GPU: count the entries of each new row, deal them out with atomic
// cursors, and sort the rows.
#pragma once

#include "backends/device/streaming.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/convert/convert.hpp"
#include "kernels/sparse/convert/sort_rows.hpp"
#include "kernels/sparse/pattern/prefix_sum.hpp"
#include "kernels/sparse/walks/by_entries.hpp"

namespace mgpu {
namespace convert_impl {

struct ClearCountsKernel : LooseGridKernel {
  NewIndices starts;
  Int rows;

  template <Gpu> __device__ void run() const {
    for_each_index(LooseGrid(), 0, rows, [&](Offset row) { starts.set(row + 1, 0); });
  }
};

// Counts each entry in its new row's pointer. If it Moves them, that pointer is a cursor.
template <class T, bool Moves> struct Deal : EntryWork {
  static constexpr bool takes_coo = true;
  static constexpr int least_blocks = Moves ? 6 : 10;
  // What the atomic of a run of lanes with one row has returned to its first lane.
  struct Drawn {
    T value;
    Offset cursor;
    int leader;

    friend constexpr Drawn by_parts(const Drawn &x) {
      return {by_parts(x.value), x.cursor, x.leader};
    }
  };

  Reorder<T> op;

  constexpr const Pattern &pattern() const { return op.a; }

  __device__ Drawn fetch(const Entry &entry) const {
    const Int row = !entry.is_mine ? -1 : op.transposes() ? entry.column : entry.row;
    const LaneRun run(row);
    Drawn drawn{Moves ? by_parts(op.values[entry.at]) : T(0), 0, run.first};
    const NewIndices &starts = op.result.starts;
    if (row >= 0 && RowLanes(target::wave_size()).rank() == run.first)
      drawn.cursor =
          starts.is_wide
              ? target::fetch_add<int64_t>(starts.as<int64_t>() + row + 1, run.end - run.first)
              : target::fetch_add<int32_t>(starts.as<int32_t>() + row + 1, run.end - run.first);
    return drawn;
  }

  __device__ void use(const Entry &entry, const Drawn &drawn) const {
    if constexpr (Moves) {
      const Offset place = from_lane(drawn.cursor, drawn.leader) - op.result.starts.base +
                           (RowLanes(target::wave_size()).rank() - drawn.leader);
      if (entry.is_mine) {
        op.result.columns.set(place, op.transposes() ? entry.row : entry.column);
        store_whole(op.result.values + place, op.applied(by_parts(drawn.value)));
      }
    }
  }
};

} // namespace convert_impl

MGPU_KERNEL(clear, convert_impl::ClearCountsKernel)

template <class T> void plan(Queue &queue, const Reorder<T> &op, Int * /*info*/) {
  using namespace convert_impl;
  if (!op.is_in_place()) {
    queue.launch(ClearCountsKernel{{}, op.result.starts, op.rows()},
                 LooseGrid::blocks_for(op.rows()));
    launch_by_entries(queue, Deal<T, false>{{}, op});
    enqueue(queue,
            PrefixSum{.starts = op.result.starts, .rows = op.rows(), .leaves_cursors = true});
    // Short tiles, so that the new rows' lines stay in the cache until they are full.
    launch_by_entries(queue, Deal<T, true>{{}, op}, 8);
  }
  if (op.a.entries > 0)
    sort_rows(queue, {op.rows(), 0, op.a.entries, op.new_starts(), op.result.columns},
              op.result.values);
}

MGPU_KERNEL(count, sparse_impl::EntriesKernel<convert_impl::Deal<Scalar, false>>)
MGPU_KERNEL(deal, sparse_impl::EntriesKernel<convert_impl::Deal<Scalar, true>>)
MGPU_ROW_KERNELS(sort, convert_impl::SortRows<Scalar>)
MGPU_KERNEL(merge_runs, convert_impl::MergeRunsKernel<Scalar>)

} // namespace mgpu

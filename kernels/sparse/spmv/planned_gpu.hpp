// The merge-path CSR product. Each block takes a tile of equally many steps of the path (see
// partition.hpp), so that the load is balanced whatever the rows' lengths.
#pragma once

#include "backends/device/block_primitives.hpp"
#include "backends/device/streaming.hpp"
#include "kernels/sparse/pattern/wave_work.hpp"
#include "kernels/sparse/spmv/csr_rows.hpp"
#include "kernels/sparse/spmv/planned.hpp"

namespace mgpu {
namespace spmv_impl {

using sparse_impl::for_each_requesting_lane, sparse_impl::sum_by_wave;

template <class T> struct MergePathTiles {
  static constexpr int steps = 4 * Partition::spacing;

  Spmm<T> op;
  const Int *partition;
  T *carries; // each tile's partial sum for the row that began in an earlier tile

  constexpr Offset count() const {
    return divide_up<Offset>(op.y.rows + op.a.pattern.entries, steps);
  }

  // A tile's first row is the first that begins in it or later. This is the plan's value for it,
  // clamped, since the plan may be stale or garbage.
  __device__ Int hinted_row(Offset tile) const {
    const Offset last = Partition::length(op.y.rows, op.a.pattern.entries) - 1;
    const Int row = partition[min(tile * (steps / Partition::spacing), last)];
    return min(max<Int>(row, 0), op.y.rows);
  }
  // The step of the path at which a row begins. Rows -1 and `rows` are sentinels, before and after
  // all tiles.
  __device__ Offset step_of(Int row) const {
    const Offset start = CsrRows<T, Int>{op}.start(max<Int>(row, 0));
    return row < 0 ? -1 : row == op.y.rows ? INT64_MAX : row + start;
  }

  // The true first row: the plan's if that checks out, and otherwise the result of a search.
  __device__ Int first_row(Offset tile) const {
    const Int hint = hinted_row(tile);
    const Offset before = step_of(hint - 1), own = step_of(hint);
    if (before < tile * steps && own >= tile * steps)
      return hint;
    return Int(galloping_search(0, op.y.rows,
                                [&](Offset row) { return step_of(Int(row)) >= tile * steps; }));
  }
};

// An element of a segmented scan, whose segments are the rows.
template <class T> struct SegmentedSum {
  T sum;
  int is_new;

  friend constexpr SegmentedSum operator+(SegmentedSum before, SegmentedSum next) {
    return {select(next.is_new != 0, next.sum, before.sum + next.sum), before.is_new | next.is_new};
  }
};

template <class T> struct MergePathKernel {
  static constexpr int threads = 256, each = MergePathTiles<T>::steps / threads,
                       steps = threads * each;
  struct Shared {
    T terms[steps + threads];
    alignas(each) bool begins_row[steps];
    bool is_wrong[4]; // for each check of the tile's rows

    // One element of padding after each thread's run avoids bank conflicts.
    __device__ T &operator[](unsigned i) { return terms[i + i / each]; }
  };
  MergePathTiles<T> tiles;

  // Blocks on each SM. Without this bound, the registers of the rare search after a wrong plan
  // would lower the occupancy.
  static constexpr int least_blocks = sizeof(T) == 4 ? 5 : sizeof(T) == 8 ? 4 : 2;
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), false, least_blocks}; }

  __device__ void multiply(Shared &shared, Offset first, Offset end) const {
    T values[each];
    CsrRows<T, Int>{tiles.op}.multiply(first + target::block_rank(), end, threads, values);
#pragma unroll
    for (int e = 0; e < each; ++e)
      shared[target::block_rank() + e * threads] = by_parts(values[e]);
  }

  // The inclusive segmented scan: each term becomes the sum of its row so far.
  __device__ static void accumulate(Shared &shared) {
    const int first = target::block_rank() * each;
    SegmentedSum<T> terms[each], own = {T(0), 0};
#pragma unroll
    for (int e = 0; e < each; ++e) {
      terms[e] = {by_parts(shared[first + e]), shared.begins_row[first + e]};
      own = own + terms[e];
    }
    SegmentedSum<T> running = scan_block<threads>(own, SegmentedSum<T>{T(0), 0}).before;
#pragma unroll
    for (int e = 0; e < each; ++e) {
      running = running + terms[e];
      shared[first + e] = by_parts(running.sum);
    }
  }

  // Computes the tile, if its rows really are first_row to end_row. Otherwise it returns false, and
  // leaves y alone. The check comes after the loads so as not to delay them, and the loads stay
  // within the matrix even for wrong rows.
  __device__ bool try_rows(Shared &shared, Int first_row, Int end_row) const {
    const Block<threads> block;
    const Spmm<T> &op = tiles.op;
    const CsrRows<T, Int> rows{op};
    const Offset tile = target::block_index(), first_entry = rows.start(0);
    const Offset end = min((tile + 1) * steps - end_row, op.a.pattern.entries);
    const Offset first = first_row > 0 ? tile * steps - first_row : min(first_entry, end);
    const auto place_of = [&](Offset row) {
      return int(min<Offset>(rows.start(row), end) - first);
    };
    const auto sum_between = [&](int from, int to) { return from < to ? shared[to - 1] : T(0); };

#pragma unroll
    for (int e = 0; e < each; ++e)
      shared.begins_row[block.rank() * each + e] = false;
    block.sync();
    // Most tiles have at most one row for each thread, so that row's bounds are loaded here, in
    // flight with the entries.
    const Offset own_row = Offset(first_row) + block.rank();
    const int from = place_of(min<Offset>(own_row, end_row));
    const int to = place_of(min<Offset>(own_row + 1, end_row));
    if (first_entry <= first && first < end)
      multiply(shared, first, end);
    if (block.rank() < 4) { // each takes the row before or after one of the tile's two edges
      const int edge = block.rank() / 2, is_before = block.rank() % 2;
      const Offset step = tiles.step_of((edge != 0 ? end_row : first_row) - is_before);
      shared.is_wrong[block.rank()] = (step < (tile + edge) * steps) != (is_before != 0);
    }
    const auto for_each_row = [&](auto visit) {
      if (own_row < end_row)
        visit(own_row, from, to);
      for (Offset row = own_row + threads; row < end_row; row += threads)
        visit(row, place_of(row), place_of(row + 1));
    };
    for_each_row([&](Offset, int begin, int stop) {
      if (begin < stop)
        shared.begins_row[unsigned(begin) % steps] = true; // in bounds for wrong rows too
    });
    block.sync();
    if (__builtin_bit_cast(uint32_t, shared.is_wrong) != 0)
      return false;
    accumulate(shared);
    block.sync();
    for_each_row([&](Offset row, int begin, int stop) {
      op.update(op.y.data + row, sum_between(begin, stop));
    });
    if (block.rank() == 0)
      tiles.carries[tile] = sum_between(0, from);
    return true;
  }

  template <Gpu> __device__ void run() const {
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const Offset tile = target::block_index();
    const Int hint = tiles.hinted_row(tile);
    if (!try_rows(shared, hint, Int(min<Offset>(tiles.hinted_row(tile + 1), Offset(hint) + steps))))
      try_rows(shared, tiles.first_row(tile), tiles.first_row(tile + 1));
  }
};

// The fix-up for rows that span tiles. The thread of a row's second tile adds all the row's carries
// to y, with its wave's help if there are several.
template <class T> struct CarryFixUpKernel : LooseGridKernel {
  MergePathTiles<T> tiles;

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    const Wave wave = grid.wave();
    const Spmm<T> &op = tiles.op;
    const Offset tile = grid.rank() + 1;
    const Int row = tile < tiles.count() ? tiles.first_row(tile) - 1 : -1;
    Offset count = 0;
    if (tiles.step_of(row) >= (tile - 1) * tiles.steps)
      count = (row + op.a.pattern.starts[row + 1]) / tiles.steps + 1 - tile;
    T sum = count == 1 ? tiles.carries[tile] : T(0);
    for_each_requesting_lane(wave, count > 1, [&](int lane) {
      const T *carries = tiles.carries + (tile - wave.rank() + lane);
      sum =
          select(wave.rank() == lane, sum_by_wave(wave, carries, wave.read_lane(count, lane)), sum);
    });
    if (count > 0)
      op.y.data[row] = multiply_add(op.alpha, sum, op.y.data[row]);
  }
};

} // namespace spmv_impl

template <class T> void plan(Queue &queue, const PlannedCsrmv<T> &op, Int * /*info*/) {
  if (queue.reference || !op.product.gathers())
    return enqueue(queue, op.product);
  spmv_impl::MergePathTiles<T> tiles{op.product, op.partition, nullptr};
  const Workspace<T> carries(queue, tiles.count());
  tiles.carries = carries.data();
  queue.launch(spmv_impl::MergePathKernel<T>{tiles}, tiles.count());
  queue.launch(spmv_impl::CarryFixUpKernel<T>{{}, tiles}, LooseGrid::blocks_for(tiles.count() - 1));
}

MGPU_KERNEL(tiles, spmv_impl::MergePathKernel<Scalar>)
MGPU_KERNEL(fix_up, spmv_impl::CarryFixUpKernel<Scalar>)

} // namespace mgpu

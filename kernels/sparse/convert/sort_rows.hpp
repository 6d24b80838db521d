// Sorts each row of a CSR matrix on a whole GPU, in place. In a short row, each entry counts those
// that precede it. A longer one is sorted in pieces that fit shared memory, which are merged eight
// at a time.
#pragma once

#include "kernels/sparse/convert/entry_order.hpp"
#include "kernels/sparse/walks/bitonic.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu::convert_impl {

using namespace sparse_impl;

template <class T> struct SortRows : RowWork {
  static constexpr int per_lane = 4, per_thread = 8, block_threads = 256, ways = 8;
  static constexpr int lane_bytes = per_lane * sizeof(Int);
  static constexpr int block_bytes = per_thread * (sizeof(T) + sizeof(Int));
  static constexpr Offset piece_length = Offset(block_threads) * per_thread;

  struct Arrays {
    T *values;
    NewIndices columns;
  };

  Int row_count;
  Indices starts;
  Arrays own, spare;

  constexpr Int rows() const { return row_count; }
  constexpr Offset length(Int row) const { return entries_of(starts, row).count; }

  // Each merge goes to the other arrays, and the last ends in the matrix's own.
  constexpr Arrays with_sorted_runs(Offset row_length, Offset run_length) const {
    bool is_spare = false;
    for (; run_length < row_length; run_length *= ways)
      is_spare = !is_spare;
    return {is_spare ? spare.values : own.values,
            NewIndices(Indices(is_spare ? spare.columns.data : own.columns.data, own.columns.base,
                               is_spare ? spare.columns.is_wide : own.columns.is_wide))};
  }

  __device__ bool run(const RowLanes &lanes, RowTask task) const {
    const Entries row = task.in(starts);
    const int count = int(row.count);
    Int *const all = static_cast<Int *>(lanes.memory), columns[per_lane];
    T *const values = own.values + row.first, held[per_lane];
    int places[per_lane] = {};
    const auto own_place = [&](int e) { return lanes.rank() + e * lanes.size(); };
#pragma unroll
    for (int e = 0; e < per_lane; ++e) {
      columns[e] = own_place(e) < count ? own.columns.from(row.first)[own_place(e)] : -1;
      held[e] = own_place(e) < count ? by_parts(values[own_place(e)]) : T(0);
    }
#pragma unroll
    for (int e = 0; e < per_lane; ++e)
      all[own_place(e)] = columns[e];
    lanes.sync();
#pragma unroll 2
    for (int j = 0; j < count; ++j)
#pragma unroll
      for (int e = 0; e < per_lane; ++e)
        places[e] += all[j] < columns[e];
    int sum = 0;
#pragma unroll
    for (int e = 0; e < per_lane; ++e)
      sum += places[e];
    // Repeated columns have one place between them, which lowers the sum.
    if (lanes.reduce(sum, plus) != count * (count - 1) / 2)
#pragma unroll
      for (int e = 0; e < per_lane; ++e)
#pragma nounroll
        for (int j = 0, i = own_place(e); j < count; ++j)
          if (const ColumnAndValue<T> mine{0, values + i}, other{0, values + j};
              all[j] == columns[e])
            places[e] += j < i ? !precedes(mine, other) : precedes(other, mine);
    lanes.sync();
#pragma unroll
    for (int e = 0; e < per_lane; ++e)
      if (own_place(e) < count && places[e] != own_place(e)) {
        own.columns.set(row.first + places[e], columns[e]);
        values[places[e]] = by_parts(held[e]);
      }
    return true;
  }

  __device__ bool run(const RowBlock<block_threads> &group, RowTask task) const {
    const Entries row = task.in(starts), piece = row.from(task.piece * piece_length);
    const int count = int(min(piece.count, piece_length));
    T *const values = static_cast<T *>(group.memory);
    Int *const columns = reinterpret_cast<Int *>(values + piece_length);
    const auto entry = [&](int i) { return ColumnAndValue<T>{columns[i], values + i}; };
    for (int i = group.rank(); i < count; i += group.size()) {
      columns[i] = own.columns.narrow(piece.first + i);
      values[i] = by_parts(own.values[piece.first + i]);
    }
    group.sync();
    int is_unsorted = row.count > piece_length;
    for (int i = group.rank() + 1; i < count; i += group.size())
      is_unsorted |= precedes(entry(i), entry(i - 1));
    const int moved = group.count(is_unsorted != 0).total > 0 ? count : 0;
    bitonic_sort(group, moved, [&](int i, int j) {
      if (precedes(entry(j), entry(i))) {
        swap(columns[i], columns[j]);
        const T value = by_parts(values[i]);
        values[i] = by_parts(values[j]);
        values[j] = by_parts(value);
      }
    });
    const Arrays to = with_sorted_runs(row.count, piece_length);
    for (int i = group.rank(); i < moved; i += group.size()) {
      to.columns.set(piece.first + i, columns[i]);
      to.values[piece.first + i] = by_parts(values[i]);
    }
    return true;
  }
};

// An entry's new place is the number of those that precede it in each of the runs.
template <class T> struct MergeRunsKernel : LooseGridKernel {
  using Sort = SortRows<T>;
  Sort sort;
  LongRows long_rows;
  Offset run_length;

  template <Gpu> __device__ void run() const {
    long_rows.for_those_of_block([&](RowTask task) {
      const Entries row = task.in(sort.starts);
      if (row.count <= run_length)
        return;
      const auto from = sort.with_sorted_runs(row.count, run_length),
                 to = sort.with_sorted_runs(row.count, run_length * Sort::ways);
      const auto entry = [&](Offset i) {
        return ColumnAndValue<T>{from.columns.narrow(row.first + i), from.values + row.first + i};
      };
      const Offset first = task.piece * Sort::piece_length, own_run = first & -run_length;
      const Offset start = first & -(run_length * Sort::ways);
      for (Offset i = first + target::block_rank(); i < min(first + Sort::piece_length, row.count);
           i += LooseGrid::threads) {
        const ColumnAndValue<T> own = entry(i);
        Offset place = row.first + start + i - own_run;
        for (Offset run = start; run < min(start + run_length * Sort::ways, row.count);
             run += run_length) {
          Offset passed = 0;
          for (Offset step = run == own_run ? 0 : run_length; step > 0; step /= 2)
            if (const Offset j = run + passed + step - 1;
                j < min(run + run_length, row.count) &&
                (run < own_run ? !precedes(own, entry(j)) : precedes(entry(j), own)))
              passed += step;
          place += passed;
        }
        to.columns.set(place, own.column);
        to.values[place] = by_parts(*own.value);
      }
    });
  }
};

// Its rows start at entry 0.
template <class T> void sort_rows(Queue &queue, const Pattern &a, T *values) {
  using Sort = SortRows<T>;
  const Offset spares = a.entries > Sort::piece_length ? a.entries : 0;
  const Workspace<T> spare_values(queue, spares, Contents::any);
  const Workspace<Int> spare_columns(queue, spares, Contents::any);
  const Sort sort{{},
                  a.rows,
                  a.starts,
                  {values, NewIndices(a.columns)},
                  {spare_values.data(), {spare_columns.data(), a.columns.base}}};
  const Offset usual_row = a.average_row() * 9 / 8; // since many are a little above the average
  const ByRows<Sort> sorted(queue, sort, lanes_for(queue, a.rows, usual_row, Sort::per_lane),
                            a.entries);
  for (Offset length = Sort::piece_length; length < a.entries; length *= Sort::ways)
    queue.launch(MergeRunsKernel<T>{{}, sort, sorted.long_rows(), length}, sorted.blocks(queue));
}

} // namespace mgpu::convert_impl

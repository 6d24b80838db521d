// The very long rows of the CSR product on a whole GPU, cut into chunks for many waves.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/sparse/spmv/csr_rows.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::spmv_impl {

// Chunk i starts at entry i * length, and belongs to the very long row, if any, that holds that
// entry. A row's first chunk also takes the row's entries before it. Some lanes search for each
// chunk's row, unless the plan has it right.
template <class T, class I> struct RowChunks {
  using Place = typename CsrRows<T, I>::Place;
  static constexpr int length = Partition::chunk_length,
                       loads = sizeof(T) + sizeof(I) <= 12 ? 8 : 4;

  Unsigned count; // 0 if no row is cut
  int waves, lanes_each;
  const Int *plan;
  uint32_t *finished; // zeroed. By a row's first chunk: how many of its chunks are done.
  T *sums;

  static constexpr Unsigned first_from(Place entry) {
    return Unsigned((entry + length - 1) / length);
  }
  constexpr bool cuts(Place start, Place end) const {
    return end - start > Place(length) && first_from(end) <= count;
  }

  // Where rows are alike, interpolation finds a run of them that holds the entry and is too short
  // for a cut row. It misses the cache about twice, and a search several times as often.
  __device__ static bool are_all_in_short_rows(const Spmm<T> &op, Place entry) {
    const CsrRows<T, I> rows{op};
    const Unsigned m = op.y.rows;
    float rows_per_entry = float(m) / float(op.a.pattern.entries);
    const auto run = Unsigned(min(rows_per_entry, 1.0F) * (0.75F * length)) + 2;
    Unsigned row = 0;
    Place start = 0, end = 0;
    const auto estimate = [&] {
      const auto step = Offset(float(Offset(entry) - Offset(start)) * rows_per_entry);
      return Unsigned(max<Offset>(0, min<Offset>(Offset(row) + step, m)));
    };
    // The first steps go to round numbers, so that neighbouring chunks share their loads.
#pragma nounroll
    for (int step = 0; step < 2; ++step) {
      row = estimate() & -Unsigned(1024);
      start = rows.start(row);
    }
#pragma nounroll
    for (int trial = 0; trial < 4; ++trial) {
      if (entry < start || entry >= end) {
        row = max(estimate(), run / 2) - run / 2;
        start = rows.start(row);
        end = rows.start(min(row + run, m));
      }
      if (!target::vote_all(start < end && end - start <= Place(length)))
        return false;
      if (target::vote_all(start <= entry && entry < end))
        return true;
      rows_per_entry = float(run) / float(end - start);
    }
    return false;
  }

  __device__ Unsigned search_row(const Spmm<T> &op, Place entry) const {
    const sparse_impl::RowLanes lanes(lanes_each);
    Unsigned row = 0;
    const Unsigned m = op.y.rows;
#pragma nounroll
    for (Unsigned left = m; left > 1;) {
      left = (left - 1) / (lanes_each + 1) + 1;
      const Unsigned probe = row + (lanes.rank() + 1) * left;
      row += left * lanes.count(probe < m && CsrRows<T, I>{op}.start(probe) <= entry).total;
    }
    return row;
  }

  // The wave that finishes a row's last chunk adds up the row's chunks in order, so that the result
  // is reproducible.
  template <class Rows>
  __device__ void add(Rows rows, Unsigned chunk, Unsigned row, Place start, Place end) const {
    const Wave wave = LooseGrid().wave();
    const Unsigned first = first_from(start), last = first_from(end) - 1;
    const Place from = chunk == first ? start : Place(chunk) * length,
                to = min(end, Place(chunk + 1) * length);
    T sum = wave.reduce(rows.template sum<true, loads>(from + wave.rank(), to, wave.size()), plus);
    uint32_t before = 0;
    if (wave.rank() == 0) {
      sums[chunk] = sum;
      before = target::fetch_add_release(finished + first, 1);
    }
    if (wave.read_lane(before, 0) != last - first)
      return;
    wave.sync();
    target::load_acquire(finished + first); // which makes the others' sums visible
    sum = T(0);
#pragma unroll 2
    for (Unsigned other = first + wave.rank(); other <= last; other += wave.size())
      sum = sum + sums[other];
    sum = wave.reduce(sum, plus);
    if (wave.rank() == 0)
      rows.op.update(rows.op.y.data + row, sum);
  }

  // A wave's chunks lie far apart, so that those of one row go to different waves.
  template <class Rows> __device__ void take(Rows rows, int wave_index) const {
    const Wave wave = LooseGrid().wave();
    const Spmm<T> &op = rows.op;
    const int shift = __builtin_ctz(lanes_each);
#pragma nounroll
    for (Unsigned first = first_from(rows.start(0)) + wave_index; first < count;
         first += waves * (wave.size() >> shift)) {
      const Unsigned own = first + (wave.rank() >> shift) * waves;
      const Unsigned chunk = own < count ? own : first;
      const Place entry = Place(chunk) * length;
      if (!plan && are_all_in_short_rows(op, entry))
        continue;
      Unsigned row = plan ? min<Unsigned>(plan[chunk], op.y.rows - 1) : 0;
      if (!plan || !target::vote_all(rows.start(row) <= entry && entry < rows.start(row + 1)))
        row = search_row(op, entry);
      const Place start = rows.start(row), end = rows.start(row + 1);
      const bool leads = chunk == own && (wave.rank() & (lanes_each - 1)) == 0;
#pragma nounroll
      for (uint64_t left = target::ballot(leads && entry < end && cuts(start, end)); left != 0;
           left &= left - 1) {
        const int lane = __builtin_ctzll(left);
        add(rows, first + (lane >> shift) * waves, sparse_impl::from_lane(row, lane),
            sparse_impl::from_lane(start, lane), sparse_impl::from_lane(end, lane));
      }
    }
  }
};

} // namespace mgpu::spmv_impl

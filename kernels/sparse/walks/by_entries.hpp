// Work on each entry of a sparse matrix. A wave takes a tile of consecutive entries whatever their
// rows, so the load is even and the accesses coalesce.
//
// A work has a `pattern()`, `ahead`, fetch(entry), which only loads, and use(entry, fetched). The
// whole wave calls both, with `ahead` fetches in flight.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::sparse_impl {

struct Entry {
  Offset at;
  Int row, column;
  bool is_mine; // or else it repeats an entry of the tile
};

// Finds the rows of a tile's entries in CSR form. Each lane holds the end of one row.
class RowFinder {
public:
  // A search in which each round's probes are one for each lane.
  __device__ RowFinder(const Pattern &a, Offset first) : a_(a), first_(first) {
#pragma nounroll
    for (auto left = Unsigned(a.rows); left > 1;) {
      const Unsigned step = (left - 1) / wave_.size() + 1, probe = (wave_.rank() + 1) * step;
      const int passed = wave_.count(probe < left && a.starts[row_ + probe] <= first).total;
      row_ += Int(passed * step);
      left = min(step, left - passed * step);
    }
    load_ends();
  }

  // `place` counts from the tile's first entry. It does not fall from lane to lane, or call to
  // call.
  __device__ Int row_at(int place) {
    Int row = -1;
#pragma nounroll
    for (;;) {
      const int passed = ends_up_to(place);
      row = row < 0 && passed < wave_.size() ? row_ + passed : row;
      const uint64_t beyond = target::ballot(row < 0);
      if (beyond == 0)
        return row;
      // A long run of empty rows is passed by a search.
      const int next = from_lane(place, __builtin_ctzll(beyond));
      row_ += wave_.size();
      load_ends();
      if (from_lane(int(end_), wave_.size() - 1) <= next) {
        row_ = Int(a_.row_of(first_ + next, row_));
        load_ends();
      }
    }
  }

private:
  __device__ void load_ends() {
    const Offset end = a_.starts[min<Offset>(Offset(row_) + wave_.rank() + 1, a_.rows)];
    end_ = uint32_t(min<Offset>(end - first_, INT32_MAX));
  }

  __device__ int ends_up_to(int place) const {
    int passed = 0;
#pragma unroll
    for (int step = widest_wave / 2; step > 0; step /= 2)
      if (step < wave_.size())
        passed += int(target::shuffle(end_, passed + step - 1)) <= place ? step : 0;
    return passed + int(int(target::shuffle(end_, passed)) <= place);
  }

  const Pattern &a_;
  Offset first_;
  RowLanes wave_{target::wave_size()};
  Int row_ = 0;
  uint32_t end_ = 0;
};

template <class Work> struct EntriesKernel {
  static constexpr int threads = 128, ahead = Work::ahead;
  Work work;
  int tile;

  static constexpr BlockShape shape(Gpu) {
    return {threads, threads * Work::lane_bytes, false, Work::least_blocks};
  }

  template <class RowAt> __device__ void walk(Offset first, int count, RowAt row_at) const {
    const RowLanes wave(target::wave_size());
    const NarrowIndices columns = work.pattern().columns.from(first);
#pragma nounroll
    for (int done = 0; done < count; done += ahead * wave.size()) {
      Entry entries[ahead];
      decltype(work.fetch(entries[0])) fetched[ahead];
      const auto place_of = [&](int e) { return done + e * wave.size() + wave.rank(); };
#pragma unroll
      for (int e = 0; e < ahead; ++e) {
        const int place = min(place_of(e), count - 1);
        entries[e] = {first + place, 0, columns[place], place_of(e) < count};
      }
#pragma unroll
      for (int e = 0; e < ahead; ++e) {
        entries[e].row = row_at(min(place_of(e), count - 1));
        fetched[e] = by_parts(work.fetch(entries[e]));
      }
#pragma unroll
      for (int e = 0; e < ahead; ++e)
        work.use(entries[e], fetched[e]);
    }
  }

  template <Gpu> __device__ void run() const {
    const Pattern &a = work.pattern();
    const Offset wave = Offset(target::block_index()) * (threads / target::wave_size()) +
                        target::block_rank() / target::wave_size();
    const Offset first = a.first_entry() + wave * tile;
    const int count = int(max<Offset>(0, min<Offset>(tile, a.end_entry() - first)));
    if (count == 0)
      return;
    if constexpr (Work::takes_coo)
      if (a.is_coo)
        return walk(first, count, [rows = a.starts.from(first)](int place) { return rows[place]; });
    RowFinder rows(a, first);
    walk(first, count, [&](int place) { return rows.row_at(place); });
  }
};

// Sizes that a work may hide with its own.
struct EntryWork {
  static constexpr int ahead = 4, lane_bytes = 0, least_blocks = 8;
  static constexpr bool takes_coo = false;
};

// An entry is `weight` steps of work. A longer tile spreads the cost of the search for its first
// row, and a shorter one keeps more waves busy.
template <class Work> void launch_by_entries(Queue &queue, const Work &work, Offset weight = 1) {
  using Kernel = EntriesKernel<Work>;
  const Offset entries = work.pattern().entries;
  const int wave_size = traits_of(queue.gpu).wave_size, round = Work::ahead * wave_size;
  const int least = power_of_two_for(4 * wave_size / weight, round);
  const int most = max(round, power_of_two_for(32 * wave_size / weight, 16 * wave_size));
  const Offset to_fit_grid = divide_up<Offset>(entries, (1 << 30) / wave_size);
  const auto tile = int(max<Offset>(
      max(least, power_of_two_for(entries / (Offset(queue.processors) * 128), most)), to_fit_grid));
  queue.launch(Kernel{work, tile},
               divide_up<Offset>(entries, Offset(Kernel::threads / wave_size) * tile));
}

// Among a wave's lanes, the run of neighbours that have this lane's key.
struct LaneRun {
  int first, end;

  __device__ explicit LaneRun(Int key) {
    const int lane = RowLanes(target::wave_size()).rank();
    const uint64_t heads = target::ballot(from_lane(key, max(lane - 1, 0)) != key) | 1;
    const uint64_t later = heads >> lane >> 1;
    first = lane - __builtin_clzll(heads << (63 - lane));
    end = later != 0 ? lane + 1 + __builtin_ctzll(later) : target::wave_size();
  }
};

} // namespace mgpu::sparse_impl

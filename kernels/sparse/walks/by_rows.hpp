// Work on each row of a sparse matrix, by as many threads as the row's length calls for. A few
// lanes try it first, then four times as many, then their whole wave, and then a block of a second
// kernel.
//
// A work derives from RowWork, and has rows(), length(row) and run(group, task), for the groups of
// row_groups.hpp. run returns false to pass the row on to a larger group.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::sparse_impl {

struct LongRows {
  struct Item {
    Int row, piece;
  };

  Int *count;
  Item *items;

  template <class Visit> __device__ void for_those_of_block(Visit visit) const {
    for (Offset i = target::block_index(), end = *count; i < end; i += target::block_count())
      visit(RowTask{items[i].row, true, items[i].piece});
  }
};

template <class Work> struct ShortRowsKernel {
  static constexpr int threads = 128, shared_bytes = threads * Work::lane_bytes;
  Work work;
  int width;
  Unsigned first_row;
  LongRows long_rows;

  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes, false, 8}; }

  __device__ bool attempt(int lanes, Int row, bool is_mine, Offset length) const {
    RowLanes group(lanes);
    if constexpr (shared_bytes > 0) {
      group.memory = static_cast<char *>(target::block_memory<shared_bytes>()) +
                     (target::block_rank() - group.rank()) * Work::lane_bytes;
      group.bytes = lanes * Work::lane_bytes;
    }
    const bool fits = length <= Offset(lanes) * Work::per_lane;
    const bool is_done = work.run(group, {row, is_mine && fits});
    if constexpr (shared_bytes > 0)
      group.sync();
    return !is_mine || (fits && is_done);
  }

  __device__ void defer(const Wave &wave, Int row, Offset length) const {
    const auto pieces = Int(Work::piece_length > 0 ? divide_up(length, Work::piece_length) : 1);
    const Int first =
        wave.read_lane(wave.rank() == 0 ? target::fetch_add(long_rows.count, pieces) : 0, 0);
    for_each_index(wave, 0, pieces,
                   [&](Offset piece) { long_rows.items[first + piece] = {row, Int(piece)}; });
  }

  // One loop serves all tries, since copies of the work would take more registers. The masks have
  // a bit at the first lane that a row had.
  template <Gpu> __device__ void run() const {
    const Wave wave = LooseGrid().wave();
    const int shift = __builtin_ctz(width);
    const Unsigned first = first_row + target::block_index() * Unsigned(threads >> shift) +
                           ((target::block_rank() - wave.rank()) >> shift);
    int owner = wave.rank() & -width; // or -1
    uint64_t waiting = 0, failed = 0;
#pragma nounroll
    for (int lanes = width;;) {
      const Unsigned row = first + (max(owner, 0) >> shift);
      const auto valid = Int(min<Unsigned>(row, work.rows() - 1));
      const Offset length = work.length(valid);
      const bool is_done = attempt(lanes, valid, owner >= 0 && row < Unsigned(work.rows()), length);
      uint64_t groups = target::ballot(!is_done && (wave.rank() & (lanes - 1)) == 0);
      if (lanes == wave.size() && !is_done)
        defer(wave, valid, length);
#pragma nounroll
      for (; groups != 0 && lanes < wave.size(); groups &= groups - 1)
        failed |= uint64_t(1) << wave.read_lane(owner, __builtin_ctzll(groups));
      if (waiting == 0) {
        if (failed == 0)
          return;
        swap(waiting, failed);
        // A row that waits alone gets the whole wave.
        lanes = lanes > width || (waiting & (waiting - 1)) == 0 ? wave.size()
                                                                : min(4 * lanes, wave.size());
      }
      owner = -1;
#pragma nounroll
      for (int lane = 0; lane < wave.size() && waiting != 0; lane += lanes, waiting &= waiting - 1)
        owner = (wave.rank() & -lanes) == lane ? __builtin_ctzll(waiting) : owner;
    }
  }
};

template <class Work> struct LongRowsKernel {
  static constexpr int threads = Work::block_threads, shared_bytes = threads * Work::block_bytes;
  Work work;
  LongRows long_rows;

  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes, false, 1024 / threads}; }

  template <Gpu> __device__ void run() const {
    RowBlock<threads> block;
    if constexpr (shared_bytes > 0) {
      block.memory = target::block_memory<shared_bytes>();
      block.bytes = shared_bytes;
    }
    long_rows.for_those_of_block([&](RowTask task) {
      work.run(block, task);
      block.sync();
    });
  }
};

// Lanes for rows of this average length, so that each has about `each` entries. A small matrix
// would leave threads idle, so its rows get more.
inline int lanes_for(const Queue &queue, Int rows, Offset average, int each) {
  const int wave_size = traits_of(queue.gpu).wave_size;
  const Offset to_fill_gpu = Offset(queue.processors) * 512 / max<Int>(rows, 1);
  return power_of_two_for(max(divide_up<Offset>(average, each), min(average, to_fill_gpu)),
                          wave_size);
}

// It runs the work when it is made, and keeps the list of long rows.
template <class Work> class ByRows {
public:
  // `total` is the sum of the rows' lengths, or -1 if a row of any length may be passed on.
  ByRows(Queue &queue, const Work &work, int width, Offset total)
      : most_(most_long_rows(queue, work.rows(), total)), count_(queue, most_ > 0 ? 1 : 0),
        items_(queue, most_, Contents::any) {
    using Short = ShortRowsKernel<Work>;
    for (Offset first = 0; first < work.rows(); first += (1 << 30) / width) // as AMD's grids allow
      queue.launch(
          Short{work, width, Unsigned(first), long_rows()},
          divide_up<Offset>(min<Offset>((work.rows() - first) * width, 1 << 30), Short::threads));
    queue.launch(LongRowsKernel<Work>{work, long_rows()}, blocks(queue));
  }

  LongRows long_rows() const { return {count_.data(), items_.data()}; }
  Offset blocks(const Queue &queue) const {
    return min<Offset>(most_, Offset(2048 / Work::block_threads) * queue.processors);
  }

private:
  static Offset most_long_rows(const Queue &queue, Int rows, Offset total) {
    if (total < 0)
      return rows;
    const Offset least_length = traits_of(queue.gpu).wave_size * Work::per_lane + 1;
    return min<Offset>(rows, total / least_length) +
           (Work::piece_length > 0 ? total / Work::piece_length : 0);
  }

  Offset most_;
  Workspace<Int> count_;
  Workspace<LongRows::Item> items_;
};

template <class Work>
void launch_by_rows(Queue &queue, const Work &work, Offset total, int each = 4) {
  const Offset average = divide_up<Offset>(total, max<Int>(work.rows(), 1));
  const ByRows<Work> done(queue, work, lanes_for(queue, work.rows(), average, each), total);
}

} // namespace mgpu::sparse_impl

#define MGPU_ROW_KERNELS(name, ...)                                                                \
  MGPU_KERNEL(name##_short_rows, sparse_impl::ShortRowsKernel<__VA_ARGS__>)                        \
  MGPU_KERNEL(name##_long_rows, sparse_impl::LongRowsKernel<__VA_ARGS__>)

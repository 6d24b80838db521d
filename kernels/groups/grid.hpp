// The groups of a whole-GPU kernel.
#pragma once

#include "backends/core/tiles.hpp"
#include "backends/launch/kernel_export.hpp"
#include "kernels/groups/groups.hpp"

namespace mgpu {

// A thread block (workgroup) of whole waves. Its size is a constant, so that reductions unroll.
template <int Threads> struct Block : Waves<Block<Threads>> {
  __device__ Block() : Waves<Block>(target::block_rank(), Threads) {
    const unsigned rank = this->rank();
    __builtin_assume(rank < Threads);
  }
  __device__ static void wait() { target::block_barrier(); }
};
static_assert(ThreadGroup<Block<64>>);

// All threads of an ordinary launch, for grid-stride loops. Its blocks need not be resident
// together, so it has no barrier and is not a ThreadGroup.
struct LooseGrid : GroupBase {
  static constexpr int threads = 256;

  // Capped so that ranks fit an int. Beyond the cap, each thread takes several items.
  static constexpr Offset blocks_for(Offset wanted_threads) {
    return min<Offset>(divide_up<Offset>(wanted_threads, threads), 1 << 22);
  }

  __device__ int rank() const { return target::block_index() * threads + target::block_rank(); }
  __device__ int size() const { return target::block_count() * threads; }
  // The wave's size must fold to a constant, or each of NVIDIA's shuffles first checks its mask.
  __device__ Wave wave() const {
    return {target::block_rank() & (target::wave_size() - 1), target::wave_size()};
  }
};
static_assert(Workers<LooseGrid>);

// The base of kernels whose threads form a LooseGrid.
struct LooseGridKernel {
  static constexpr BlockShape shape(Gpu) { return {LooseGrid::threads, 0}; }
};

// Device memory for a Grid's barrier and reductions. It must be zero before the first kernel; later
// kernels can reuse it as it is.
struct GridBarrier {
  static constexpr int max_blocks = 256;
  alignas(128) uint32_t arrivals;
  alignas(128) unsigned char partials[2][max_blocks][24];
};

// All threads of a cooperative launch, whose blocks are all resident at once. A launch of one block
// may pass a null barrier.
template <int Threads> class Grid : public GroupBase {
public:
  __device__ explicit Grid(GridBarrier *barrier) : barrier_(barrier) {}

  __device__ int rank() const { return target::block_index() * Threads + block_.rank(); }
  __device__ int size() const { return target::block_count() * Threads; }
  constexpr const Block<Threads> &block() const { return block_; }
  __device__ Wave wave() const { return block_.wave(); }

  // A sense-reversing barrier: the blocks' increments add up to 2^31, so the counter's top bit
  // flips when the last block arrives.
  __device__ void sync() const {
    block_.sync();
    if (target::block_count() == 1)
      return;
    if (block_.rank() == 0) {
      constexpr uint32_t flip = 1U << 31;
      const uint32_t increment =
          target::block_index() == 0 ? flip - (target::block_count() - 1) : 1;
      const uint32_t before = target::fetch_add_release(&barrier_->arrivals, increment);
      while (((target::load_acquire(&barrier_->arrivals) ^ before) & flip) == 0) {
      }
    }
    block_.sync();
  }

  template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
    value = block_.reduce(value, combine);
    return target::block_count() == 1 ? value : reduce_blocks(value, combine);
  }

  template <class T> __device__ T broadcast(T value, int source) const {
    value = block_.broadcast(value, source % Threads);
    if (target::block_count() == 1)
      return value;
    T *const slot = next_partials<T>();
    if (rank() == source)
      *slot = value;
    sync();
    return *slot;
  }

private:
  // Double-buffered, since a block may start the next collective while another still reads this
  // one.
  template <class T> __device__ T *next_partials() const {
    static_assert(sizeof(T) <= sizeof(barrier_->partials[0][0]));
    return reinterpret_cast<T *>(barrier_->partials[collectives_++ % 2]);
  }

  template <class T, class Combine> __device__ T reduce_blocks(T value, Combine combine) const {
    T *partial = next_partials<T>();
    if (block_.rank() == 0)
      partial[target::block_index()] = value;
    sync();
    const Wave lanes(block_.wave().rank(), target::wave_size());
    const int blocks = target::block_count(), filled = min(blocks, lanes.size());
    value = partial[min(lanes.rank(), blocks - 1)];
    for (int other = lanes.rank() + lanes.size(); other < blocks; other += lanes.size())
      value = combine(value, partial[other]);
    return lanes.read_lane(lanes.reduce_segments(value, blocks, filled, combine), 0);
  }

  Block<Threads> block_;
  GridBarrier *barrier_;
  mutable unsigned collectives_ = 0;
};
static_assert(ThreadGroup<Grid<64>>);

} // namespace mgpu

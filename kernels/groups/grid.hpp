// The groups of a whole-GPU kernel.
#pragma once

#include "backends/core/tiles.hpp"
#include "backends/launch/kernel_export.hpp"
#include "kernels/groups/groups.hpp"

namespace mgpu {

// A block of whole waves. Its size is a constant so that reductions unroll.
template <int Threads> struct Block : Waves<Block<Threads>> {
  __device__ Block() : Waves<Block>(target::block_rank(), Threads) {
    const unsigned rank = this->rank();
    __builtin_assume(rank < Threads);
  }
  __device__ static void wait() { target::block_barrier(); }
};

// All threads of a launch, for work in which none needs another's results.
struct LooseGrid : AnyGroup {
  static constexpr int threads = 256;

  // Ranks must fit an int, so a thread may have to loop.
  static constexpr Offset blocks_for(Offset wanted_threads) {
    return min<Offset>(divide_up<Offset>(wanted_threads, threads), 1 << 22);
  }

  __device__ int rank() const { return target::block_index() * threads + target::block_rank(); }
  __device__ int size() const { return target::block_count() * threads; }
  constexpr void sync() const {}
};

// Device memory through which the blocks of a Grid meet. Zero before the first kernel; later
// kernels may use it again.
struct GridBarrier {
  static constexpr int max_blocks = 256;
  alignas(128) uint32_t arrivals;
  alignas(128) unsigned char partials[2][max_blocks][24];
};

// All threads of a launch whose blocks are all resident. One block needs no barrier to sync and
// reduce.
template <int Threads> class Grid : public AnyGroup {
public:
  __device__ explicit Grid(GridBarrier *barrier) : barrier_(barrier) {}

  __device__ int rank() const { return target::block_index() * Threads + block_.rank(); }
  __device__ int size() const { return target::block_count() * Threads; }
  constexpr const Block<Threads> &block() const { return block_; }
  __device__ Wave wave() const { return block_.wave(); }

  // The blocks add 2^31 between them, so the top bit flips as the last one arrives.
  __device__ void sync() const {
    block_.sync();
    if (target::block_count() == 1)
      return;
    if (block_.rank() == 0) {
      constexpr uint32_t flip = 1U << 31;
      const uint32_t share = target::block_index() == 0 ? flip - (target::block_count() - 1) : 1;
      const uint32_t before = target::signal_add(&barrier_->arrivals, share);
      while (((target::signal_load(&barrier_->arrivals) ^ before) & flip) == 0) {
      }
    }
    block_.sync();
  }

  template <class T, class Combine> __device__ T reduce(T value, Combine combine) const {
    value = block_.reduce(value, combine);
    return target::block_count() == 1 ? value : reduce_blocks(value, combine);
  }

private:
  template <class T, class Combine> __device__ T reduce_blocks(T value, Combine combine) const {
    static_assert(sizeof(T) <= sizeof(barrier_->partials[0][0]));
    // A block may start the next reduction while another still reads this one.
    T *partial = reinterpret_cast<T *>(barrier_->partials[reductions_++ % 2]);
    if (block_.rank() == 0)
      partial[target::block_index()] = value;
    sync();
    const Wave lanes(block_.wave().rank(), target::wave_size());
    const int blocks = target::block_count(), filled = min(blocks, lanes.size());
    value = partial[min(lanes.rank(), blocks - 1)];
    for (int other = lanes.rank() + lanes.size(); other < blocks; other += lanes.size())
      value = combine(value, partial[other]);
    return lanes.broadcast(lanes.reduce_segments(value, blocks, filled, combine), 0);
  }

  Block<Threads> block_;
  GridBarrier *barrier_;
  mutable unsigned reductions_ = 0;
};

} // namespace mgpu

// A reduction on a whole GPU. The blocks' partial results are combined in a fixed order, so the
// bits are the same on every run.
//
// Its Terms have a `size`, load(i), add(partial, i, loaded), combine(a, b) and finish(total). A
// loaded zero must change nothing.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

// A short reduction is one launch, in which the last block to finish combines. For a long one a
// second launch does that, since it overlaps the first, whereas zeroing a counter would come before
// it.
enum class ReduceStage : uint8_t { all, blocks, total };

template <class Terms> struct ReduceKernel {
  using Partial = typename Terms::Partial;
  using Result = decltype(Terms{}.finish(Partial{}));
  static constexpr int threads = 256, most_blocks = 1024, blocks_each = 4;
  static constexpr int ahead = min<int>(16, 64 / sizeof(Terms{}.load(0)));
  struct Partials {
    uint32_t finished;
    Partial of_blocks[most_blocks];
  };

  Terms terms;
  ReduceStage stage;
  int blocks;
  Partials *partials; // null for one block
  Result *result;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, false, blocks_each}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const auto combine = [](Partial a, Partial b) { return Terms::combine(a, b); };
    Partial own = {};
    if (stage != ReduceStage::total) {
      read_ahead<ahead, Unsigned>(
          target::block_index() * threads + block.rank(), terms.size, blocks * threads,
          [&](Unsigned i) { return terms.load(i); },
          [&](Unsigned i, const auto &loaded) { own = terms.add(own, i, loaded); });
      own = block.reduce(own, combine);
      if (partials && block.rank() == 0)
        partials->of_blocks[target::block_index()] = own;
      if (partials && (stage == ReduceStage::blocks || !is_last(block)))
        return;
    }
    if (partials) {
      own = {};
#pragma unroll
      for (int other = 0; other < most_blocks; other += threads)
        if (other + block.rank() < blocks)
          own = combine(own, partials->of_blocks[other + block.rank()]);
      own = block.reduce(own, combine);
    }
    if (block.rank() == 0)
      *result = terms.finish(own);
  }

private:
  __device__ bool is_last(const Block<threads> &block) const {
    int finished = 0;
    if (block.rank() == 0) {
      finished = int(target::fetch_add_release(&partials->finished, 1)) + 1;
      target::load_acquire(&partials->finished);
    }
    return block.broadcast(finished, 0) == blocks;
  }
};

template <class Terms>
void launch_reduction(Queue &queue, const Terms &terms,
                      typename ReduceKernel<Terms>::Result *result) {
  using Kernel = ReduceKernel<Terms>;
  const auto wanted =
      divide_up<Offset>(max<Offset>(terms.size, 1), Kernel::threads * Kernel::ahead);
  const auto blocks =
      int(min<Offset>(wanted, min(Kernel::blocks_each * queue.processors, Kernel::most_blocks)));
  const bool is_short = wanted <= 128;
  const Workspace<typename Kernel::Partials> partials(queue, blocks > 1 ? 1 : 0,
                                                      is_short ? Contents::zeros : Contents::any);
  Kernel kernel{terms, is_short ? ReduceStage::all : ReduceStage::blocks, blocks, partials.data(),
                result};
  queue.launch(kernel, blocks);
  kernel.stage = ReduceStage::total;
  queue.launch(kernel, is_short ? 0 : 1);
}

} // namespace mgpu

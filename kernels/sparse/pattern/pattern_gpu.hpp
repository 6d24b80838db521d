// The check of a pattern on a whole GPU. The last block to finish gives the verdict.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {
namespace sparse_impl {

struct CheckKernel : LooseGridKernel {
  static constexpr int most_blocks = 1024, ahead = 8;
  struct Faults {
    Offset line, entry;
  };
  struct Findings {
    uint32_t finished;
    Faults of_blocks[most_blocks];
  };

  CheckPattern op;
  Findings *findings;
  Int *info;

  template <class Test> __device__ static Offset first_bad(Offset first, Offset end, Test is_good) {
    const LooseGrid grid;
    return walk_range<ahead>({grid.rank(), grid.size()}, first, end, end,
                             [&](Offset bad, Offset i) { return is_good(i) ? bad : min(bad, i); });
  }

  template <Gpu> __device__ void run() const {
    const Block<LooseGrid::threads> block;
    const Pattern &a = op.pattern;
    const auto earlier = [](Faults x, Faults y) {
      return Faults{min(x.line, y.line), min(x.entry, y.entry)};
    };
    const Offset first = op.with_columns ? max<Offset>(a.first_entry(), 0) : a.entries;
    Faults own =
        block.reduce(Faults{first_bad(0, op.lines(), [&](Offset i) { return op.is_good_line(i); }),
                            first_bad(min(first, a.entries), a.entries,
                                      [&](Offset at) { return op.is_good_column(at); })},
                     earlier);
    int finished = 0;
    if (block.rank() == 0) {
      findings->of_blocks[target::block_index()] = own;
      finished = int(target::fetch_add_release(&findings->finished, 1)) + 1;
      target::load_acquire(&findings->finished);
    }
    if (block.broadcast(finished, 0) != target::block_count())
      return;
    for (int other = block.rank(); other < target::block_count(); other += block.size())
      own = earlier(own, findings->of_blocks[other]);
    own = block.reduce(own, earlier);
    if (block.rank() == 0 && info)
      *info = op.info(own.line, own.entry);
  }
};

} // namespace sparse_impl

MGPU_KERNEL(check, sparse_impl::CheckKernel)

inline void plan(Queue &queue, const CheckPattern &op, Int *info) {
  using Kernel = sparse_impl::CheckKernel;
  const Offset wanted =
      LooseGrid::blocks_for(divide_up<Offset>(max(op.lines(), op.pattern.entries), Kernel::ahead));
  const Workspace<Kernel::Findings> findings(queue, 1);
  queue.launch(Kernel{{}, op, findings.data(), info},
               min<Offset>(wanted, min(Kernel::most_blocks, 8 * queue.processors)));
}

} // namespace mgpu

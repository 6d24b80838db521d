// The transpose's pattern on a whole GPU: it transposes a matrix whose values are their own places.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/convert/convert.hpp"
#include "kernels/sparse/solve/transposed_pattern.hpp"

namespace mgpu {
namespace solve_impl {

struct NumberEntriesKernel : LooseGridKernel {
  Offset entries;
  double *places;

  template <Gpu> __device__ void run() const {
    for_each_index(LooseGrid(), 0, entries, [&](Offset at) { places[at] = double(at); });
  }
};

struct KeepSourcesKernel : LooseGridKernel {
  PlanTranspose op;
  const double *places;

  template <Gpu> __device__ void run() const {
    for_each_index(LooseGrid(), 0, op.result.starts[op.a.cols],
                   [&](Offset at) { op.result.sources[at] = Int(places[at]); });
  }
};

} // namespace solve_impl

MGPU_KERNEL(number, solve_impl::NumberEntriesKernel)
MGPU_KERNEL(keep, solve_impl::KeepSourcesKernel)

inline void plan(Queue &queue, const PlanTranspose &op, Int * /*info*/) {
  const Offset entries = op.a.entries, blocks = LooseGrid::blocks_for(entries);
  const Workspace<double> own(queue, entries, Contents::any), moved(queue, entries, Contents::any);
  queue.launch(solve_impl::NumberEntriesKernel{{}, entries, own.data()}, blocks);
  enqueue(queue, Reorder<double>{Transpose::plain,
                                 op.a,
                                 own.data(),
                                 {moved.data(), {op.result.starts, 0}, {op.result.rows, 0}}});
  queue.launch(solve_impl::KeepSourcesKernel{{}, op, moved.data()}, blocks);
}

} // namespace mgpu

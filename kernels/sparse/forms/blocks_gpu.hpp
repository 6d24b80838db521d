#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/forms/blocks_group.hpp"
#include "kernels/sparse/pattern/clear.hpp"
#include "kernels/sparse/walks/by_entries.hpp"

namespace mgpu {
namespace forms_impl {

template <class T> struct AddToBlocks : sparse_impl::EntryWork {
  static constexpr int ahead = 2;
  FillBlocks<T> op;

  constexpr const Pattern &pattern() const { return op.a; }
  __device__ T fetch(const sparse_impl::Entry &entry) const {
    return by_parts(op.values[entry.at]);
  }
  __device__ void use(const sparse_impl::Entry &entry, const T &value) const {
    if (T *const to = op.address(entry.row, entry.column); to && entry.is_mine)
      sparse_impl::add_atomically(to, by_parts(value));
  }
};

// A wave reads its blocks' elements in the order in which they are stored.
template <class T> struct ExpandBlocks : sparse_impl::EntryWork {
  static constexpr int ahead = 1, batch = 4;
  FromBlocks<T> op;

  constexpr const Pattern &pattern() const { return op.blocks; }
  __device__ int fetch(const sparse_impl::Entry & /*entry*/) const { return 0; }

  __device__ void use(const sparse_impl::Entry &entry, int /*fetched*/) const {
    using sparse_impl::from_lane;
    const sparse_impl::RowLanes wave(target::wave_size());
    const Int order = op.storage.order;
    const Entries corner = op.corner_of(entry.at, op.blocks.row(entry.row));
    const T *const values = op.values + from_lane(entry.at, 0) * order * order;
    const Offset count = Offset(wave.count(entry.is_mine).total) * order * order;
    // A lane's element is `place` in `line`, of the wave's block `block`. Steps spare it divisions.
    Int place = wave.rank() % order, line = wave.rank() / order % order;
    auto block = int(wave.rank() / order / order);
    const Int places = wave.size() % order, lines = wave.size() / order % order;
    const auto blocks = int(wave.size() / order / order);
#pragma nounroll
    for (Offset first = 0; first < count; first += batch * wave.size()) {
      T held[batch];
#pragma unroll
      for (int e = 0; e < batch; ++e)
        held[e] = by_parts(values[min(first + e * wave.size() + wave.rank(), count - 1)]);
#pragma unroll
      for (int e = 0; e < batch; ++e) {
        const Entries to = from_lane(corner, block % wave.size());
        const Int column = from_lane(entry.column, block % wave.size());
        if (first + e * wave.size() + wave.rank() < count)
          op.write(to, column, op.storage.by_rows ? line : place, op.storage.by_rows ? place : line,
                   held[e]);
        place += places;
        line += lines + int(place >= order);
        block += blocks + int(line >= order);
        place -= place >= order ? order : 0;
        line -= line >= order ? order : 0;
      }
    }
  }
};

template <class T> struct ExpandStartsKernel : LooseGridKernel {
  FromBlocks<T> op;

  template <Gpu> __device__ void run() const {
    for_each_index(LooseGrid(), 0, op.rows() + 1, [&](Offset row) { op.write_start(row); });
  }
};

} // namespace forms_impl

template <class T> void plan(Queue &queue, const FillBlocks<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  sparse_impl::clear(queue, op.new_values, op.elements());
  sparse_impl::launch_by_entries(queue, forms_impl::AddToBlocks<T>{{}, op});
}

template <class T> void plan(Queue &queue, const FromBlocks<T> &op, Int * /*info*/) {
  queue.launch(forms_impl::ExpandStartsKernel<T>{{}, op}, LooseGrid::blocks_for(op.rows() + 1));
  sparse_impl::launch_by_entries(queue, forms_impl::ExpandBlocks<T>{{}, op},
                                 Offset(op.storage.order) * op.storage.order);
}

MGPU_KERNEL(reference, GridKernel<FillBlocks<Scalar>>)
MGPU_KERNEL(add, sparse_impl::EntriesKernel<forms_impl::AddToBlocks<Scalar>>)
MGPU_KERNEL(expand, sparse_impl::EntriesKernel<forms_impl::ExpandBlocks<Scalar>>)
MGPU_KERNEL(expand_starts, forms_impl::ExpandStartsKernel<Scalar>)

} // namespace mgpu

// The synchronisation-free sparse triangular solve on a whole GPU, with no level analysis. Each
// thread takes a row, and spins on the rows that it depends on. It cannot deadlock, since all
// threads are resident and take their rows in the order of the solve.
#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/pattern/wave_work.hpp"
#include "kernels/sparse/solve/csrsv_group.hpp"

namespace mgpu {
namespace csrsv_impl {

using sparse_impl::add_atomically;

// For a transposed solve: counts the updates that each unknown must wait for (its in-degree).
template <class T> struct CountUpdatesKernel : LooseGridKernel {
  SparseTriangle<T> a;
  uint32_t *signals;

  template <Gpu> __device__ void run() const {
    const Pattern &pattern = a.pattern;
    for_each_index(LooseGrid(), 0, pattern.rows, [&](Offset row) {
      for (Offset at = pattern.starts[row]; at < pattern.starts[row + 1]; ++at)
        if (a.is_beside_diagonal(row, pattern.columns[at]))
          target::atomic_add(signals + pattern.columns[at], 1U);
    });
  }
};

template <class T> struct SubstitutionKernel {
  static constexpr int threads = 512;
  SparseSubstitution<T> op;
  uint32_t *signals; // 1 once a row is solved; if transposed, its pending updates

  static constexpr BlockShape shape(Gpu) { return {threads, 0, true}; }

  // gather and scatter advance a row as far as they can without waiting, and return whether it is
  // done.
  __device__ bool gather(Offset row, Offset &at, Offset end, T &sum) const {
    for (; at < end; ++at)
      if (const Offset column = op.a.pattern.columns[at]; op.a.is_beside_diagonal(row, column)) {
        if (target::load_acquire(signals + column) == 0)
          return false;
        sum = multiply_add(op.value(at), op.x[column], sum);
      }
    op.x[row] = over_diagonal(op, row, op.x[row] - sum);
    target::fetch_add_release(signals + row, 1);
    return true;
  }
  __device__ bool scatter(Offset row, Offset at, Offset end) const {
    if (target::load_acquire(signals + row) != 0)
      return false;
    const T solved = op.x[row] = over_diagonal(op, row, op.x[row]);
    for (; at < end; ++at)
      if (const Offset column = op.a.pattern.columns[at]; op.a.is_beside_diagonal(row, column)) {
        add_atomically(&op.x[column], op.value(at) * -solved);
        target::fetch_add_release(signals + column, -1U);
      }
    return true;
  }

  template <Gpu> __device__ void run() const {
    const Pattern &a = op.a.pattern;
    for (Offset first = Offset(target::block_index()) * threads; first < a.rows;
         first += Offset(target::block_count()) * threads) {
      const Offset step = first + target::block_rank();
      const Offset row = op.row_at(min<Offset>(step, a.rows - 1)), end = a.starts[row + 1];
      Offset at = a.starts[row];
      T sum = T(0);
      // A lane may depend on another of its own wave, so the wave loops together until all are
      // done.
      for (bool is_done = step >= a.rows; !target::vote_all(is_done);)
        is_done = is_done || (op.gathers() ? gather(row, at, end, sum) : scatter(row, at, end));
    }
  }
};

} // namespace csrsv_impl

template <class T> void plan(Queue &queue, const SparseSubstitution<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, Reference<SparseSubstitution<T>>{op, 1}, info);
  const Int order = op.x.size;
  const Workspace<uint32_t> signals(queue, order);
  if (!op.gathers())
    queue.launch(csrsv_impl::CountUpdatesKernel<T>{{}, op.a, signals.data()},
                 LooseGrid::blocks_for(order));
  queue.launch(csrsv_impl::SubstitutionKernel<T>{op, signals.data()},
               min<Offset>(queue.resident_blocks,
                           divide_up<Offset>(order, csrsv_impl::SubstitutionKernel<T>::threads)));
}

template <ThreadGroup Group, class T>
__device__ Int compute_reference(const Group &group, const SparseSubstitution<T> &op) {
  if (group.rank() == 0)
    csrsv_impl::substitute(Thread{}, op);
  return 0;
}

MGPU_KERNEL(zero, GridKernel<SparseZero<Scalar>>)
MGPU_KERNEL(reference, GridKernel<Reference<SparseSubstitution<Scalar>>>)
MGPU_KERNEL(count, csrsv_impl::CountUpdatesKernel<Scalar>)
MGPU_KERNEL(substitution, csrsv_impl::SubstitutionKernel<Scalar>)

} // namespace mgpu

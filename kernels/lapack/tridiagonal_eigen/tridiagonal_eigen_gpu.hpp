// Values alone come by multisection. With vectors, divide and conquer merges blocks of order 1, 2,
// 4 and so on.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/tridiagonal_eigen/merge.hpp"
#include "kernels/lapack/tridiagonal_eigen/multisection.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu {
namespace tridiagonal_eigen_impl {

template <class R> struct GatherColumns {
  Band<R> a;
  Matrix<const R> source;
  const Int *columns;

  constexpr R &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr R value(Offset i, Offset j) const { return source(i, columns[j]); }
};

template <class R>
void multiply_vectors(Queue &queue, const Level<R> &level, DiagonalBlocks<R> merged) {
  const Int n = level.scaled.order;
  // A gemm for each block would leave most processors idle.
  if (level.half < queue.processors || level.scaled.slots > n)
    return queue.launch(SmallProductsKernel<R>{{}, level, merged},
                        LooseGrid::blocks_for(level.scaled.slots * merged.pitch));
  for (Int first = 0; first < n; first += level.half) {
    const auto merge = level.merge_of(first);
    const Int order = min(level.half, n - first), width = merge.end - merge.first;
    const Matrix<R> u = level.transposed_u.block(merge.first, width).transposed();
    const Int row = first - merge.first;
    enqueue(queue, Gemm<R>{1, level.vectors.block(first, order), u.block(row, 0, order, width), 0,
                           merged.block(merge.first, width).block(row, 0, order, width)});
  }
}

// `memory` has room for two columns with that pitch for each slot, and `spare` for one. Returns the
// eigenvectors by slot.
template <class R>
Matrix<R> divide_and_conquer(Queue &queue, const ScaledMatrix<R> &scaled, R *memory, R *spare,
                             Offset pitch) {
  const Int n = scaled.slots, count = n / scaled.order;
  const Workspace<Entry<R>> entries(queue, n, Contents::any);
  const Workspace<Root<R>> roots(queue, n, Contents::any);
  const Workspace<R> reals(queue, 4 * size_t(n), Contents::any);
  const Workspace<Int> integers(queue, 3 * size_t(n), Contents::any);
  Level<R> level{.scaled = scaled,
                 .half = 1,
                 .most_lanes = count == 1 ? Segment::widest
                                          : Segment::width_for(Offset(queue.processors) * 4096 / n),
                 .vectors = {memory, 1},
                 .transposed_u = {spare, 0},
                 .entries = entries.data(),
                 .poles = reals.data(),
                 .weights = reals.data() + n,
                 .exact_weights = reals.data() + 2 * Offset(n),
                 .inverse_norms = reals.data() + 3 * Offset(n),
                 .roots = roots.data(),
                 .pole_counts = integers.data(),
                 .pole_slots = integers.data() + n,
                 .poles_of_slots = integers.data() + 2 * Offset(n)};
  enqueue(queue, Laset<R>{whole(Matrix<R>{memory, n, 1, 1, n}), 1, 1});
  for (; level.half < scaled.order; level.half *= 2) {
    const Offset by_slots = LooseGrid::blocks_for(n);
    const Offset by_segments = LooseGrid::blocks_for(Offset(n) * level.segment_width());
    const DiagonalBlocks<R> merged{level.vectors.data == memory ? memory + pitch * n : memory,
                                   min<Offset>(2 * level.half, pitch)};
    level.transposed_u.pitch = merged.pitch;
    queue.launch(EntriesKernel<R>{{}, level}, by_slots);
    const Offset merges = level.merges_each() * count;
    const int spacing = Segment::width_for(Offset(queue.processors) * 256 / merges);
    queue.launch(DeflateKernel<R>{{}, level, spacing}, LooseGrid::blocks_for(merges * spacing));
    queue.launch(RootsKernel<R>{{}, level}, by_segments);
    queue.launch(ExactWeightsKernel<R>{{}, level}, by_segments);
    queue.launch(NormsKernel<R>{{}, level}, by_segments);
    const MergeVectorsKernel<R> vectors{{}, level};
    queue.launch(vectors, LooseGrid::blocks_for(Offset(n) * vectors.runs()));
    multiply_vectors(queue, level, merged);
    level.vectors = merged;
  }
  return {level.vectors.data, scaled.order, n, 1, level.vectors.pitch};
}

} // namespace tridiagonal_eigen_impl

template <class R> void plan(Queue &queue, const TridiagonalEigen<R> &op, Int * /*info*/) {
  using namespace tridiagonal_eigen_impl;
  const Int n = op.values.size;
  const bool is_batch = op.count > 1; // whose vectors are spare memory until the end
  const Offset pitch = is_batch ? n / op.count : aligned_pitch(n),
               by_slots = LooseGrid::blocks_for(n);
  const Workspace<Unreduced<R>> blocks(queue, n, Contents::any);
  const Workspace<R> reals(queue, 3 * size_t(n), Contents::any);
  const Workspace<Int> slots(queue, n, Contents::any);
  const ScaledMatrix<R> scaled{
      n / op.count, n, blocks.data(), reals.data(), reals.data() + n, reals.data() + 2 * Offset(n)};
  const SortKernel<R> sort{{}, op, scaled, slots.data()};
  queue.launch(SplitKernel<R>{{}, op, scaled},
               LooseGrid::blocks_for(Offset(n) * traits_of(queue.gpu).wave_size));
  const auto multisect = [&](int width, const R *estimates) {
    queue.launch(MultisectionKernel<R>{{}, scaled, width, op.is_golub_kahan, estimates},
                 LooseGrid::blocks_for(Offset(n) * width));
  };
  if (op.vectors.empty()) {
    // More lanes need fewer rounds and more divisions, so they only fill the GPU.
    multisect(
        Segment::width_for(Offset(queue.processors) * (op.is_golub_kahan ? 512 : 256) / max(n, 1)),
        nullptr);
    return queue.launch(sort, by_slots);
  }
  const Workspace<R> matrices(queue, (is_batch ? 2 : 3) * pitch * n, Contents::any);
  R *const spare = is_batch ? op.vectors.data : matrices.data() + 2 * pitch * n;
  const Matrix<R> unsorted = divide_and_conquer(queue, scaled, matrices.data(), spare, pitch);
  if (op.is_golub_kahan) {
    const Matrix<R> estimates{spare, n, 1, 1, n};
    enqueue(queue, Lacpy<R>{whole(Matrix<R>{scaled.values, n, 1, 1, n}), estimates});
    multisect(Segment::widest, estimates.data);
  }
  queue.launch(sort, by_slots);
  const bool by_rows = op.vectors.row_stride > op.vectors.col_stride;
  launch_elementwise(queue,
                     GatherColumns<R>{whole(op.vectors), unsorted, slots.data() + op.first_vector},
                     by_rows, by_rows);
}

MGPU_KERNEL(split, tridiagonal_eigen_impl::SplitKernel<Scalar>)
MGPU_KERNEL(multisection, tridiagonal_eigen_impl::MultisectionKernel<Scalar>)
MGPU_KERNEL(entries, tridiagonal_eigen_impl::EntriesKernel<Scalar>)
MGPU_KERNEL(deflate, tridiagonal_eigen_impl::DeflateKernel<Scalar>)
MGPU_KERNEL(roots, tridiagonal_eigen_impl::RootsKernel<Scalar>)
MGPU_KERNEL(exact_weights, tridiagonal_eigen_impl::ExactWeightsKernel<Scalar>)
MGPU_KERNEL(norms, tridiagonal_eigen_impl::NormsKernel<Scalar>)
MGPU_KERNEL(merge_vectors, tridiagonal_eigen_impl::MergeVectorsKernel<Scalar>)
MGPU_KERNEL(small_products, tridiagonal_eigen_impl::SmallProductsKernel<Scalar>)
MGPU_KERNEL(sort, tridiagonal_eigen_impl::SortKernel<Scalar>)
MGPU_KERNEL(gather, ElementwiseKernel<tridiagonal_eigen_impl::GatherColumns<Scalar>>)

} // namespace mgpu

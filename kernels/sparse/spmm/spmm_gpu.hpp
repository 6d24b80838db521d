#pragma once

#include "kernels/operation/grid_kernel.hpp"
#include "kernels/sparse/convert/reordered.hpp"
#include "kernels/sparse/spmm/gather.hpp"
#include "kernels/sparse/spmm/scatter.hpp"
#include "kernels/sparse/spmm/spmm_group.hpp"

namespace mgpu {
namespace spmm_impl {

// For batches, and the largest blocks and leading dimensions.
template <class T> struct SpmmGatherKernel : LooseGridKernel {
  Spmm<T> op;
  template <Gpu> __device__ void run() const { gather(LooseGrid(), op); }
};

template <class T> struct SpmmScaleKernel : LooseGridKernel {
  Spmm<T> op;
  template <Gpu> __device__ void run() const { scale_y(LooseGrid(), op); }
};

// A large product goes in panels, which bound the workspace and keep more of x in the cache.
template <class T> void gather_columns(Queue &queue, const Spmm<T> &given) {
  const Int k = given.y.cols, cached = queue.cached_elements<T>() / given.x.rows;
  // Long rows may read a column-major x anywhere, and then a sector for each element. They repay
  // more passes over the matrix if those keep x in the cache.
  const bool stays_cached =
      given.x.col_stride != 1 && given.a.pattern.average_row() >= 10 && cached >= 4 && cached < 128;
  const Int widest = stays_cached                        ? max<Int>(8, cached / 8 * 8)
                     : given.a.pattern.entries < 1 << 21 ? 512
                                                         : 128;
  const Int panel = divide_up(divide_up(k, divide_up(k, widest)), 8) * 8;
  for (Offset first = 0; first < k; first += panel) {
    const auto width = Int(min<Offset>(panel, k - first));
    Spmm<T> op = given;
    op.x = given.x.block(0, Int(first), given.x.rows, width);
    op.y = given.y.block(0, Int(first), given.y.rows, width);
    const bool by_rows = op.x.col_stride == 1;
    if (width <= 2 || (by_rows && width <= 16))
      launch_gather(queue, ColumnTerms<T, 2>{op}, 16, width <= 4 ? 8 : 32);
    else if (width <= 4 || by_rows)
      launch_gather(queue, ColumnTerms<T, 4>{op}, by_rows ? 32 : 1, by_rows ? 128 : 8);
    else
      launch_gather(queue, ColumnTerms<T, 8>{op}, 1, given.a.pattern.average_row() >= 10 ? 4 : 8);
  }
}

// Transposing takes as long as the atomics of about ten columns, which do not coalesce. Its
// workspace stays in proportion to y.
template <class T> bool repays_transposing(const Queue &queue, const Spmm<T> &op) {
  const Pattern &a = op.a.pattern;
  const Offset launches = Offset(4096) * queue.processors; // in entries
  return op.transpose != Transpose::none && op.has_product() && !a.is_coo && op.a.block == 1 &&
         op.a.stride == 0 && op.y.col_stride != 1 && a.entries <= Offset(op.y.rows) * op.y.cols &&
         op.y.cols > 10 * (a.entries + launches) / a.entries;
}

} // namespace spmm_impl

template <ThreadGroup Group, class T>
__device__ Int compute_reference(Group group, const Spmm<T> &op) {
  group.reference = true;
  return compute(group, op);
}

template <class T> void plan(Queue &queue, const Spmm<T> &op, Int *info) {
  const Offset outputs = Offset(op.y.rows) * op.y.cols;
  if (queue.reference)
    return launch_as_grid(queue, Reference<Spmm<T>>{op, outputs}, info);
  const int wave_size = traits_of(queue.gpu).wave_size;
  const Int block = op.a.block;
  if (spmm_impl::repays_transposing(queue, op)) {
    const Reordered<T> transposed(queue, op.transpose, op.a.pattern, op.a.values);
    enqueue(queue, transposed.step());
    plan(queue,
         Spmm<T>{Transpose::none,
                 op.alpha,
                 {transposed.pattern(), transposed.values()},
                 op.x,
                 op.beta,
                 op.y},
         info);
  } else if (!op.gathers()) {
    if (op.beta != T(1))
      queue.launch(spmm_impl::SpmmScaleKernel<T>{{}, op},
                   LooseGrid::blocks_for(divide_up<Offset>(outputs, 4)));
    if (op.has_product())
      enqueue(queue, Scatter<T>{op});
  } else if (op.a.stride != 0 || block > spmm_impl::BlockTerms<T>::largest_block ||
             uint64_t(op.x.row_stride) > ~Unsigned(0) / sizeof(T)) {
    const int lanes =
        spmm_impl::splits_rows(op) ? sparse_impl::lanes_per_row(op.a.pattern, wave_size) : 1;
    queue.launch(spmm_impl::SpmmGatherKernel<T>{{}, op}, LooseGrid::blocks_for(outputs * lanes));
  } else if (block > 1) {
    spmm_impl::launch_gather(queue, spmm_impl::BlockTerms<T>{op, sparse_impl::SmallDivisor(block)},
                             16, 16);
  } else {
    spmm_impl::gather_columns(queue, op);
  }
}

#define MGPU_GATHER_KERNELS(name, ...)                                                             \
  MGPU_KERNEL(name##_rows, spmm_impl::GatherRowsKernel<spmm_impl::__VA_ARGS__>)                    \
  MGPU_KERNEL(name##_chunks, spmm_impl::GatherChunksKernel<spmm_impl::__VA_ARGS__>)
MGPU_GATHER_KERNELS(blocks, BlockTerms<Scalar>)
MGPU_GATHER_KERNELS(two, ColumnTerms<Scalar, 2>)
MGPU_GATHER_KERNELS(four, ColumnTerms<Scalar, 4>)
MGPU_GATHER_KERNELS(eight, ColumnTerms<Scalar, 8>)
MGPU_KERNEL(reference, GridKernel<Reference<Spmm<Scalar>>>)
MGPU_KERNEL(gather, spmm_impl::SpmmGatherKernel<Scalar>)
MGPU_KERNEL(scale, spmm_impl::SpmmScaleKernel<Scalar>)

} // namespace mgpu

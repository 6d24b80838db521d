// Substitution on a whole GPU.
#pragma once

#include "kernels/blas/banded/forward_sweep.hpp"
#include "kernels/blas/level2/trsv_chain.hpp"
#include "kernels/blas/level2/trsv_group.hpp"
#include "kernels/numerics/register_row.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace level2_impl {

// Solves a lower triangle of order 32 at most, with a row in each lane. A wave takes one column of
// b, or several if the diagonal is a unit one, so that no division stalls it.
template <class T, bool Divides> struct TrsvKernel {
  static constexpr int order = 32, threads = 128, columns = Divides || sizeof(T) == 16 ? 1 : 4;
  Matrix<const T> a;
  Matrix<T> b;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu On> __device__ void run() const {
    constexpr int lanes = traits_of(On).wave_size;
    const Wave wave(target::block_rank() % lanes, lanes);
    const int wave_size = wave.size();
    __builtin_assume(wave_size > 1); // or on AMD each broadcast would test for a wave of one
    const Offset first =
        (Offset(target::block_index()) * threads + target::block_rank()) / lanes * columns;
    if (first >= b.cols)
      return;
    const Int n = b.rows, i = wave.rank();
    RegisterRow<T, order> row;
#pragma unroll
    for (int k = 0; k < order; ++k)
      row.at[k] = k < i && i < n ? a.value(i, k) : T(0);
    T x[columns];
    const auto divisor = Divisor<T>::of(Divides && i < n ? a.value(i, i) : T(1));
#pragma unroll
    for (int j = 0; j < columns; ++j)
      x[j] = i < n && first + j < b.cols ? b(i, first + j) : T(0);
#pragma unroll
    for (int k = 0; k < order; ++k)
#pragma unroll
      for (T &own : x) {
        if (Divides && i == k)
          own = divisor(own);
        const T solved = wave.broadcast(by_parts(own), k);
        own = select(int(i) > k, multiply_add(-row.at[k], solved, own), own);
      }
#pragma unroll
    for (int j = 0; j < columns; ++j)
      if (i < n && first + j < b.cols)
        b(i, first + j) = by_parts(x[j]);
  }
};

template <class Kernel, class T> void launch_trsv(Queue &queue, const Trsv<T> &op) {
  const Int columns_per_block = Kernel::threads / traits_of(queue.gpu).wave_size * Kernel::columns;
  // With its rows and columns reversed, an upper triangle is a lower one.
  queue.launch(op.a.is_lower() ? Kernel{op.a.matrix, op.b}
                               : Kernel{op.a.matrix.reversed(), op.b.reversed()},
               divide_up(op.b.cols, columns_per_block));
}

template <class T> void launch_narrow_band(Queue &queue, const Trsv<T> &op) {
  using Sweep = banded_impl::BandSubstitution<T>;
  const Band<const T> reversed{op.a.matrix.reversed(), op.a.above, 0, op.a.unit};
  launch_sliding(queue, op.a.is_lower() ? Sweep{{op.a, op.b}} : Sweep{{reversed, op.b.reversed()}},
                 Sweep::blocks_per_processor * queue.processors);
}

} // namespace level2_impl

template <class T> void plan(Queue &queue, const Trsv<T> &op, Int *info) {
  if (op.b.empty())
    return;
  if (queue.reference)
    launch_as_grid(queue, op, info);
  else if (max(op.a.below, op.a.above) < traits_of(queue.gpu).wave_size && !op.a.is_packed())
    level2_impl::launch_narrow_band(queue, op);
  else if (op.b.rows > level2_impl::TrsvKernel<T, true>::order || !op.a.is_full_triangle())
    level2_impl::launch_chains(queue, op);
  else if (op.a.unit)
    level2_impl::launch_trsv<level2_impl::TrsvKernel<T, false>>(queue, op);
  else
    level2_impl::launch_trsv<level2_impl::TrsvKernel<T, true>>(queue, op);
}

MGPU_KERNEL(reference, GridKernel<Trsv<Scalar>>)
MGPU_KERNEL(chain, level2_impl::TrsvChainKernel<Scalar>)
MGPU_KERNEL(band, banded_impl::SlidingKernel<banded_impl::BandSubstitution<Scalar>>)
MGPU_KERNEL(columns, level2_impl::TrsvKernel<Scalar, true>)
MGPU_KERNEL(unit_columns, level2_impl::TrsvKernel<Scalar, false>)

} // namespace mgpu

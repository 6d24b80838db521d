// Substitution on a whole GPU.
#pragma once

#include "kernels/blas/trsv_group.hpp"
#include "kernels/grid_kernel.hpp"

namespace mgpu {

// For a small lower triangle. A wave takes a column of b, and each lane a row.
template <class T> struct TrsvKernel {
  static constexpr int order = 32, threads = 256;
  Matrix<const T> a;
  Matrix<T> b;
  bool divides;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu On> __device__ void run() const {
    constexpr int lanes = traits_of(On).wave_size;
    const Wave wave(target::block_rank() % lanes, lanes);
    const Offset j = (Offset(target::block_index()) * threads + target::block_rank()) / lanes;
    if (j >= b.cols)
      return;
    const Int n = b.rows, i = wave.rank();
    T row[order];
#pragma unroll
    for (int k = 0; k < order; ++k)
      row[k] = k < i && i < n ? a.value(i, k) : T(0);
    const T diagonal = divides && i < n ? a.value(i, i) : T(1);
    T x = i < n ? b(i, j) : T(0);
#pragma unroll
    for (int k = 0; k < order; ++k) {
      if (divides && i == k)
        x = divide(x, diagonal);
      const T solved = wave.broadcast(x, k);
      if (i > k)
        x = multiply_add(-row[k], solved, x);
    }
    if (i < n)
      b(i, j) = x;
  }
};

template <class T> void plan(Queue &queue, const Trsv<T> &op, Int *info) {
  using Kernel = TrsvKernel<T>;
  if (op.b.empty())
    return;
  if (queue.plain || op.b.rows > Kernel::order || !op.a.is_full_triangle())
    return launch_as_grid(queue, op, info);
  const Int columns_per_block = Kernel::threads / traits_of(queue.gpu).wave_size;
  // Read backwards, an upper triangle is a lower one.
  queue.launch(op.a.is_lower() ? Kernel{op.a.matrix, op.b, !op.a.unit}
                               : Kernel{op.a.matrix.reversed(), op.b.reversed(), !op.a.unit},
               divide_up(op.b.cols, columns_per_block));
}

MGPU_KERNEL(any, GridKernel<Trsv<Scalar>>)
MGPU_KERNEL(columns, TrsvKernel<Scalar>)

} // namespace mgpu

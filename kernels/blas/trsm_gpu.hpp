// Triangular solve on a whole GPU: halved until a wave can solve a column, with gemm between.
#pragma once

#include "kernels/blas/gemm.hpp"
#include "kernels/blas/trsm.hpp"
#include "kernels/grid.hpp"

namespace mgpu {

// For a lower triangle. A wave takes a column of b, and each lane a row.
template <class T> struct TrsmKernel {
  static constexpr int order = 32, threads = 256;
  Trsm<T> op;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu On> __device__ void run() const {
    constexpr int lanes = traits_of(On).wave_size;
    const Wave wave(target::block_rank() % lanes, lanes);
    const Offset j = (Offset(target::block_index()) * threads + target::block_rank()) / lanes;
    if (j >= op.b.cols)
      return;
    const Int n = op.b.rows, i = wave.rank();
    T row[order];
#pragma unroll
    for (int k = 0; k < order; ++k)
      row[k] = k < i && i < n ? op.a.value(i, k) : T(0);
    const bool divides = op.diagonal == Diagonal::stored;
    const T diagonal = divides && i < n ? op.a.value(i, i) : T(1);
    T x = i < n ? op.b(i, j) : T(0);
#pragma unroll
    for (int k = 0; k < order; ++k) {
      if (divides && i == k)
        x = divide(x, diagonal);
      const T solved = wave.broadcast(x, k);
      if (i > k)
        x = multiply_add(-row[k], solved, x);
    }
    if (i < n)
      op.b(i, j) = x;
  }
};

template <class T> void plan(Queue &queue, const Trsm<T> &op, Int * /*info*/) {
  using Kernel = TrsmKernel<T>;
  if (op.b.empty())
    return;
  const Int n = op.b.rows;
  if (n <= Kernel::order) {
    const Int columns_per_block = Kernel::threads / traits_of(queue.gpu).wave_size;
    return queue.launch(Kernel{op.as_lower()}, divide_up(op.b.cols, columns_per_block));
  }
  struct Range {
    Int first, count;
  };
  const Int split = divide_up(n / 2, Kernel::order) * Kernel::order;
  const Range top{0, split}, bottom{split, n - split};
  const bool forward = op.triangle == Triangle::lower;
  const Range early = forward ? top : bottom, late = forward ? bottom : top;
  const auto a = [&](Range i, Range j) { return op.a.block(i.first, j.first, i.count, j.count); };
  const auto b = [&](Range i) { return op.b.block(i.first, 0, i.count, op.b.cols); };
  enqueue(queue, Trsm<T>{op.triangle, op.diagonal, a(early, early), b(early)});
  enqueue(queue, subtract_product<T>(a(late, early), b(early), b(late)));
  enqueue(queue, Trsm<T>{op.triangle, op.diagonal, a(late, late), b(late)});
}

MGPU_KERNEL(columns, TrsmKernel<Scalar>)

} // namespace mgpu

// A matrix times a vector on a whole GPU.
#pragma once

#include "kernels/blas/level2/gemv_group.hpp"
#include "kernels/operation/grid_kernel.hpp"

namespace mgpu {
namespace level2_impl {

// gemv of a general matrix. A block takes a few rows, and splits each into parts, which a tree in
// shared memory adds up. Neighbouring threads read neighbouring addresses in either layout.
template <class T> struct GemvKernel {
  static constexpr int threads = 256;
  Gemv<T> op;
  int rows; // of a block, a power of two

  static constexpr BlockShape shape(Gpu) { return {threads, threads * sizeof(T)}; }

  template <Gpu> __device__ void run() const {
    T *sums = static_cast<T *>(target::block_memory<threads * sizeof(T)>());
    const Matrix<const T> a = op.a.matrix;
    const int thread = target::block_rank(), parts = threads / rows;
    const bool is_by_columns = a.row_stride == 1;
    const int row = is_by_columns ? thread % rows : thread / parts,
              part = is_by_columns ? thread / rows : thread % parts;
    const Offset i = Offset(target::block_index()) * rows + row;
    const auto add = [&](T sum, Offset j) { return multiply_add(a.value(i, j), op.x[j], sum); };
    T sum = walk_range<128 / sizeof(T)>({part, parts}, 0, i < a.rows ? a.cols : 0, T(0), add);
    for (int left = parts / 2; left > 0; left /= 2) {
      if (left <= part && part < 2 * left)
        sums[part * rows + row] = by_parts(sum);
      target::block_barrier();
      if (part < left)
        sum = sum + sums[(part + left) * rows + row];
    }
    if (part == 0 && i < a.rows)
      finish_row(op, i, sum);
  }
};

} // namespace level2_impl

template <class T> void plan(Queue &queue, const Gemv<T> &op, Int *info) {
  const Matrix<const T> a = op.a.matrix;
  if (queue.reference || a.empty() || op.alpha == T(0) || min(op.a.below, op.a.above) != unbounded)
    return launch_as_grid(queue, op, info);
  // More rows in a block give longer contiguous reads, or more terms for each thread. They double
  // as long as every SM or CU keeps a few blocks.
  int rows = a.row_stride == 1 ? 4 : 1;
  const Offset enough_terms = a.row_stride == 1 ? 2048 : 16;
  while (rows < level2_impl::GemvKernel<T>::threads &&
         a.rows / (2 * rows) >= 3 * queue.processors &&
         Offset(a.cols) * rows / level2_impl::GemvKernel<T>::threads < enough_terms)
    rows *= 2;
  queue.launch(level2_impl::GemvKernel<T>{op, rows}, divide_up(a.rows, rows));
}

MGPU_KERNEL(any, GridKernel<Gemv<Scalar>>)
MGPU_KERNEL(full, level2_impl::GemvKernel<Scalar>)

} // namespace mgpu

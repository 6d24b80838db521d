#pragma once

#include "kernels/blas/level2/gemv_group.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {
namespace level2_impl {

// Batched gemv of general matrices: a Segment of `width` lanes for each row.
template <class T> struct GemvRowsKernel : BatchKernel<Gemv<T>> {
  int width;

  template <Gpu> __device__ void run() const {
    const Segment segment(width);
    const bool has_problem = this->slice.has(this->problem());
    const Gemv<T> op = this->slice.of(this->model, this->problem());
    const int i = this->rank() / width;
    const Vector<const T> row = op.a.matrix.row(i);
    struct Factors {
      T a, x;
    };
    T own = T(0);
    read_ahead<8, Unsigned>(
        segment.rank(), has_problem && op.alpha != T(0) ? row.size : 0, width,
        [&](Unsigned j) { return Factors{by_parts(row[j]), by_parts(op.x[j])}; },
        [&](Unsigned /*j*/, const Factors &read) {
          own = multiply_add(op.a.matrix.as_read(read.a), read.x, own);
        });
    const T sum = segment.reduce(own, plus);
    if (has_problem && segment.rank() == 0)
      finish_row(op, i, sum);
  }
};

} // namespace level2_impl

template <class T> void plan(Queue &queue, const Batch<Gemv<T>> &batch, Int *infos) {
  const Gemv<T> &op = batch.model;
  if (op.a.empty() || (op.alpha == T(0) && op.beta == T(1)))
    return;
  // Long rows that are contiguous get several lanes each, for coalescing. Otherwise a lane for each
  // row coalesces already, and rows are split only to fill the GPU.
  const Matrix<const T> a = op.a.matrix;
  const Offset spare = Offset(queue.processors) * 1024 / batch.problems.count / a.rows;
  const Offset to_coalesce =
      a.col_stride == 1 ? max<Int>(4, a.cols / (sizeof(T) == 4 ? 20 : 16)) : 1;
  const int width = Segment::width_for(min<Offset>(max(to_coalesce, spare), a.cols / 8));
  launch_batch<level2_impl::GemvRowsKernel<T>>(queue, batch, infos, Offset(a.rows) * width, width);
}

MGPU_KERNEL(rows, level2_impl::GemvRowsKernel<Scalar>)
MGPU_KERNEL(mixed, MixedGroupKernel<Gemv<Scalar>>)

} // namespace mgpu

// Batched substitution, for triangles in full storage of order 32 at most.
#pragma once

#include "kernels/blas/level2/trsv.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/numerics/divisor.hpp"
#include "kernels/numerics/register_row.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {
namespace level2_impl {

// Solves lower triangles. A Segment takes `run_length` columns of b, with a row in each lane.
template <class T> struct TrsvRowsKernel : BatchKernel<Trsv<T>> {
  static constexpr int run_length = 32, at_once = sizeof(T) == 16 ? 1 : 2;
  int width;

  template <Gpu> __device__ void run() const {
    const Segment segment(width);
    const Trsv<T> op = this->slice.of(this->model, this->problem());
    const int n = int(op.b.rows), i = segment.rank();
    const bool has_row = this->slice.has(this->problem()) && i < n, unit = op.a.unit;
    RegisterRow<T, Segment::widest - 1> row = {};
#pragma unroll
    for (int k = 0; k < Segment::widest - 1; ++k)
      if (has_row && k < i)
        row.at[k] = op.a.matrix.value(i, k);
    const auto divisor = Divisor<T>::of(has_row && !unit ? op.a.matrix.value(i, i) : T(1));

    const Offset first = Offset(this->rank() / width) * run_length;
#pragma nounroll
    for (Offset j = first; j < first + min(op.b.cols, run_length); j += at_once) {
      const int place = segment.broadcast(i, i); // i, but opaque, or AMD hoists a mask for each k
      T x[at_once];
#pragma unroll
      for (int e = 0; e < at_once; ++e)
        x[e] = has_row && j + e < op.b.cols ? by_parts(op.b(i, j + e)) : T(0);
      forward_substitute(
          segment, place, row, [&](int k) { return k + 1 >= n; }, x,
          [&](int /*k*/, T own) { return divisor(own); });
#pragma unroll
      for (int e = 0; e < at_once; ++e)
        if (has_row && j + e < op.b.cols)
          op.b(i, j + e) = select(unit, x[e], divisor(x[e]));
    }
  }
};

} // namespace level2_impl

template <class T> void plan(Queue &queue, const Batch<Trsv<T>> &batch, Int *infos) {
  const Trsv<T> &op = batch.model;
  if (op.b.empty())
    return;
  // With its rows and columns reversed, an upper triangle is a lower one.
  const Trsv<T> lower =
      op.a.is_lower() ? op : Trsv<T>{op.a.with(op.a.matrix.reversed()), op.b.reversed()};
  const int width = Segment::width_for(op.b.rows);
  const Offset runs = divide_up(op.b.cols, level2_impl::TrsvRowsKernel<T>::run_length);
  launch_batch<level2_impl::TrsvRowsKernel<T>>(queue, batch.with(lower), infos, runs * width,
                                               width);
}

MGPU_KERNEL(rows, level2_impl::TrsvRowsKernel<Scalar>)

} // namespace mgpu

// Batched Cholesky factorisation of matrices in full storage: left-looking, by panels.
#pragma once

#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/triangular/small_solve.hpp"
#include "kernels/blas/triangular/triangle_tiles.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/numerics/register_row.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {
namespace cholesky_impl {

// Right-looking Cholesky of a small diagonal block by one Segment, with a row in each lane.
template <class T, int Order> struct CholeskySegmentKernel : BatchKernel<Potf2<T>> {
  static constexpr BlockShape shape(Gpu) {
    constexpr int for_row = Order * sizeof(T) / 4;
    return CholeskySegmentKernel::with_registers(for_row >= 64 ? 168 : for_row >= 32 ? 128 : 80);
  }

  template <Gpu> __device__ void run() const {
    const Segment segment(Order);
    const unsigned problem = this->thread() / Order;
    const Matrix<T> a = this->slice.of(this->model, problem).a.matrix;
    const int i = segment.rank(), n = int(a.rows);
    const bool has_row = this->slice.has(problem) && i < n;
    RegisterRow<T, Order> row = {};
#pragma unroll
    for (int j = 0; j < Order; ++j)
      if (has_row && j <= i)
        row.at[j] = by_parts(a(i, j));

    int good = n; // the number of leading positive pivots
#pragma unroll
    for (int k = 0; k < Order; ++k) {
      if (k >= n) // with a break, the loop would not unroll
        continue;
      const Real<T> pivot = segment.broadcast(real_part(row.at[k]), k), root = square_root(pivot);
      good = pivot > 0 ? good : min(good, k);
      row.at[k] = select(i == k, T(pivot > 0 ? root : pivot), row.at[k] * (1 / root));
      row.eliminate(
          row.at[k], [&](int j) { return conjugate(segment.broadcast(by_parts(row.at[k]), j)); },
          k + 1);
    }

    const int last = !has_row ? -1 : i <= good ? i : good - 1;
#pragma unroll
    for (int j = 0; j < Order; ++j)
      if (j <= last)
        a(i, j) = by_parts(row.at[j]);
    if (has_row && i == good)
      this->slice.report(problem, this->model.info_offset + good + 1);
  }
};

} // namespace cholesky_impl

template <class T> void plan(Queue &queue, const Batch<Potrf<T>> &given, Int *infos) {
  const Band<T> l = given.model.a.as_lower();
  // A smaller matrix would leave much of its tiles empty.
  if (l.rows() > (sizeof(T) == 16 ? 3 : 5) * panel_width<T>)
    return enqueue(queue, given.with(TriangleTiles<T>::cholesky(l.matrix, given.model.info_offset)),
                   infos);
  Batch<Potrf<T>> batch = given;
  for (Int first = 0, count = 0; first < l.rows(); first += count) {
    count = min(panel_width<T>, l.rows() - first);
    const Matrix<T> left = l.matrix.block(first, 0, l.rows() - first, first);
    const Matrix<T> panel = l.matrix.block(first, first, left.rows, count);
    const Band<T> corner = l.square(first, count);
    const Gemm<T> update =
        subtract_product<T>(left, left.block(0, 0, count, first).adjoint(), panel);
    enqueue(queue, batch.with(TrapezoidGemm<T>{update, Half::lower}));
    with_segment_width<panel_width<T>>(count, [&]<int Order>() {
      launch_batch<cholesky_impl::CholeskySegmentKernel<T, Order>>(
          queue, batch.with(Potf2<T>{corner, batch.model.info_offset + first}), infos, Order);
    });
    batch.problems.skip_if = infos;
    const Matrix<T> below = panel.block(count, 0, panel.rows - count, count);
    enqueue(queue, batch.with(Trsv<T>{corner.conjugates(), below.transposed()}));
  }
}

template <class T> void plan(Queue &queue, const Batch<Potrs<T>> &batch, Int *infos) {
  StepsOfBatch then{queue, batch.problems, infos};
  const Band<const T> l = lower_factor(batch.model.factor);
  if (const SmallSolve<T> both{l, l.adjoint(), batch.model.b}; both.beats_two_passes())
    then(both);
  else
    batch.model.steps(then);
}

MGPU_KERNEL(eighth_width, cholesky_impl::CholeskySegmentKernel<Scalar, panel_width<Scalar> / 8>)
MGPU_KERNEL(quarter_width, cholesky_impl::CholeskySegmentKernel<Scalar, panel_width<Scalar> / 4>)
MGPU_KERNEL(half_width, cholesky_impl::CholeskySegmentKernel<Scalar, panel_width<Scalar> / 2>)
MGPU_KERNEL(whole_width, cholesky_impl::CholeskySegmentKernel<Scalar, panel_width<Scalar>>)

} // namespace mgpu

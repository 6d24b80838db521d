// Inverses of a batch. Small ones take one kernel, and the rest their steps.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/inverse/inverse_group.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {

// A segment for each matrix. Lane i solves x L U = e_i in shared memory, and swaps the columns as
// it stores x.
template <class T> struct GetriSegmentKernel : BatchKernel<Getri<T>> {
  using BatchKernel<Getri<T>>::threads;
  static constexpr int shared_bytes = threads * panel_width<T> * sizeof(T);
  int width;

  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes}; }

  template <Gpu> __device__ void run() const {
    const Segment segment(width);
    const Getri<T> op = this->slice.of(this->model, this->problem());
    const int n = int(op.lu.rows), i = segment.rank();
    const bool has_row = this->slice.has(this->problem()) && i < n;
    const int first_zero = segment.reduce(has_row && op.lu(i, i) == T(0) ? i : n,
                                          [](int a, int b) { return min(a, b); });
    if (has_row && i == first_zero)
      this->slice.report(this->problem(), i + 1);

    const Vector<T> x{static_cast<T *>(target::block_memory<shared_bytes>()) + target::block_rank(),
                      n, threads};
    const bool solves = has_row && first_zero == n;
    if (solves)
      solve_row(op, i, x);
    Wave(target::block_rank(), threads).sync();
    for (int j = 0; j < n && solves; ++j)
      op.lu(i, j) = by_parts(x[j]);
  }

private:
  __device__ static void solve_row(const Getri<T> &op, int i, Vector<T> x) {
    const auto subtract = [&](T sum, int j, int first, int end) {
      const Vector<T> column = op.lu.column(j);
      return walk_range<4>({0, 1}, first, end, sum, [&](T total, Offset k) {
        return multiply_add(-x[k], column[k], total);
      });
    };
    const int n = int(x.size);
    for (int j = 0; j < n; ++j)
      x[j] = divide(subtract(T(i == j ? 1 : 0), j, 0, j), op.lu(j, j));
    for (int j = n - 2; j >= 0; --j)
      x[j] = subtract(x[j], j, j + 1, n);
    for (int j = n - 1; j >= 0; --j)
      swap(x[j], x[op.pivots[j] - 1]);
  }
};

template <class T> void plan(Queue &queue, const Batch<Getri<T>> &batch, Int *infos) {
  StepsOfBatch then{queue, batch.problems, infos};
  if (const Int n = batch.model.lu.rows; n > panel_width<T>)
    batch.model.steps(then);
  else if (const int width = Segment::width_for(n); n > 0)
    launch_batch<GetriSegmentKernel<T>>(queue, batch, infos, width, width);
}

MGPU_KERNEL(small, GetriSegmentKernel<Scalar>)
MGPU_KERNEL(find_zero, ProblemGroupKernel<FindZero<Scalar>>)
MGPU_KERNEL(invert, ProblemGroupKernel<InvertTriangle<Scalar>>)
MGPU_KERNEL(multiply, ProblemGroupKernel<MultiplyTriangles<Scalar>>)

} // namespace mgpu

// LU of a batch. Up to order 256, a thread has a row.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/lu/getrf_rows.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu {

// A segment for each matrix, which stays in registers. Rows only trade places until the end.
template <class T, int Order> struct LuSegmentKernel : BatchKernel<Getrf<T>> {
  template <Gpu> __device__ void run() const {
    const Segment segment(Order);
    const unsigned problem = this->thread() / Order;
    const Getrf<T> op = this->share.of(this->model, problem);
    const int i = segment.rank(), cols = int(op.a.cols), steps = int(op.pivot_count());
    const bool has_row = this->share.has(problem) && i < op.a.rows;
    RegisterRow<T, Order> row = {};
#pragma unroll
    for (int j = 0; j < Order; ++j)
      if (has_row && j < cols)
        row.at[j] = by_parts(op.a(i, j));

    int place = has_row ? i : -1, own_pivot = 0, info = 0;
#pragma unroll
    for (int k = 0; k < Order; ++k) {
      if (k >= steps) // with a break, the loop would not unroll
        continue;
      const Pivot pivot = elect(segment, place >= k, place, row.at[k]);
      own_pivot = i == k ? pivot.place : own_pivot;
      info = info == 0 && pivot.value == T(0) ? k + 1 : info;
      place = place_after_swap(place, k, pivot.place);
      row.at[k] = select(place > k, PivotDivisor<T>(pivot.value)(row.at[k]), row.at[k]);
      row.eliminate(
          row.at[k], [&](int j) { return segment.broadcast(by_parts(row.at[j]), pivot.lane); },
          k + 1, place > k);
    }

    if (!has_row)
      return;
#pragma unroll
    for (int j = 0; j < Order; ++j)
      if (j < cols)
        op.a(place, j) = by_parts(row.at[j]);
    if (i < steps)
      op.pivots[i] = own_pivot + 1;
    if (i == 0)
      this->share.report(problem, info);
  }

private:
  struct Pivot {
    T value;
    int place, lane;
  };

  // The sizes' leading bits nearly always decide. Rows that beat the winner stand again.
  __device__ static Pivot elect(const Segment &segment, bool competes, int place, T own) {
    const Real<T> size = abs1(own);
    uint32_t words[sizeof(size) / 4];
    __builtin_memcpy(words, &size, sizeof(size));
    const uint32_t ballot =
        (words[sizeof(size) / 4 - 1] | 1U << 31U | (Order - 1)) - segment.rank();
    Pivot best = {};
    do {
      const uint32_t most =
          segment.reduce(competes ? ballot : 0, [](uint32_t a, uint32_t b) { return max(a, b); });
      best.lane = most == 0 ? best.lane : int(~most % Order);
      best.value = segment.broadcast(own, best.lane);
      best.place = segment.broadcast(place, best.lane);
      competes &= outranks(size, place, abs1(best.value), best.place);
    } while (!target::holds_for_all(!competes));
    return best;
  }
};

template <class T, int Threads> struct LuBlockKernel : BatchKernel<Getrf<T>, Threads> {
  template <Gpu> __device__ void run() const {
    const unsigned problem = target::block_index();
    if (!this->share.has(problem))
      return;
    const Block<Threads> block;
    const Getrf<T> op = this->share.of(this->model, problem);
    const Int info = RowFactoriser<Block<Threads>, T>(block, op).factor();
    if (block.rank() == 0)
      this->share.report(problem, info);
  }
};

// A panel of a larger matrix.
template <class T> struct LuColumns {
  Getrf<T> op;
  Int first, count;

  constexpr void arrays(auto visit) { op.arrays(visit); }
  constexpr Int order() const { return max(op.a.rows, op.a.cols); }
};

template <class T> __device__ Int compute(const ProblemGroup &crew, const LuColumns<T> &panel) {
  return factor_columns(crew, panel.op, panel.first, panel.count);
}

template <class T> void plan(Queue &queue, const Batch<Getrf<T>> &batch, Int *infos) {
  const Getrf<T> &op = batch.model;
  const Int order = max(op.a.rows, op.a.cols);
  if (op.a.empty())
    return;
  if (order <= panel_width<T>)
    return with_segment_width<panel_width<T>>(order, [&]<int Order>() {
      launch_batch<LuSegmentKernel<T, Order>>(queue, batch, infos, Order);
    });
  if (order <= 64)
    return launch_batch<LuBlockKernel<T, 64>>(queue, batch, infos, 64);
  if (order <= 128)
    return launch_batch<LuBlockKernel<T, 128>>(queue, batch, infos, 128);
  if (order <= 256)
    return launch_batch<LuBlockKernel<T, 256>>(queue, batch, infos, 256);
  for (Int first = 0, count = 0; first < op.pivot_count(); first += count) {
    count = min(Segment::widest, op.pivot_count() - first);
    plan(queue, batch.with(LuColumns<T>{op, first, count}), infos);
    enqueue(queue, batch.with(op.solve_right(first, count, op.a.cols)));
    enqueue(queue, batch.with(op.subtract_right(first, count, op.a.cols)));
  }
}

MGPU_KERNEL(eighth_width, LuSegmentKernel<Scalar, panel_width<Scalar> / 8>)
MGPU_KERNEL(quarter_width, LuSegmentKernel<Scalar, panel_width<Scalar> / 4>)
MGPU_KERNEL(half_width, LuSegmentKernel<Scalar, panel_width<Scalar> / 2>)
MGPU_KERNEL(whole_width, LuSegmentKernel<Scalar, panel_width<Scalar>>)
MGPU_KERNEL(up_to_64, LuBlockKernel<Scalar, 64>)
MGPU_KERNEL(up_to_128, LuBlockKernel<Scalar, 128>)
MGPU_KERNEL(up_to_256, LuBlockKernel<Scalar, 256>)
MGPU_KERNEL(panel, ProblemGroupKernel<LuColumns<Scalar>>)

} // namespace mgpu

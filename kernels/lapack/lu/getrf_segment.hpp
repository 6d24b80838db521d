// Right-looking LU of a batch of small matrices, each in the registers of one Segment.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/lu/pivoting.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu::lu_impl {

// Each lane holds a row. A row swap only exchanges two lanes' `place`s, and the rows are stored at
// their places in the end. The loop over the columns is unrolled, where RegisterPanelKernel's
// shifts the registers, so that step k shuffles only the columns to the right of k.
template <class T, int Order, class Slice = BatchSlice>
struct LuSegmentKernel : BatchKernel<Getrf<T>, 128, Slice> {
  static constexpr int lanes = Segment::width_for(Order);

  // A complex double takes four shuffles, or one store and one load.
  static constexpr bool shares_pivot_row = sizeof(T) == 16 && lanes >= 16;
  static constexpr int threads = 128, shared_bytes = shares_pivot_row
                                                         ? threads / lanes * (Order + 1) * sizeof(T)
                                                         : 0;
  static constexpr BlockShape shape(Gpu) {
    return {threads, shared_bytes, false, shares_pivot_row ? 3 : 1};
  }

  // RDNA has too few registers for long rows of complex doubles, and would spill.
  static constexpr bool fits(Gpu gpu) {
    return Order <= panel_width<T> || !is_amd(gpu) || traits_of(gpu).wave_size == 64;
  }

  template <Gpu On> __device__ void run() const {
    if (!fits(On))
      return;
    const Segment segment(lanes);
    const unsigned problem = this->thread() / lanes;
    const Getrf<T> op = this->slice.of(this->model, problem);
    const int i = segment.rank(), cols = int(op.a.cols), steps = int(op.pivot_count());
    const bool has_row = this->slice.has(problem) && i < op.a.rows;
    RegisterRow<T, Order> row = {};
#pragma unroll
    for (int j = 0; j < Order; ++j)
      if (has_row && j < cols)
        row.at[j] = by_parts(op.a(i, j));

    int place = has_row ? i : -1, own_pivot = 0, info = 0;
#pragma unroll
    for (int k = 0; k < Order; ++k) {
      // With a break, the loop would not unroll. In a mixed batch, a segment that is done goes
      // along with the others of its wave. It has no row below k, or only padding to its right.
      if (Slice::is_uniform ? k >= steps : target::vote_all(k >= steps))
        continue;
      const bool is_due = Slice::is_uniform || k < steps;
      const Pivot pivot = find_pivot(segment, place >= k, place, row.at[k]);
      own_pivot = i == k ? pivot.place : own_pivot;
      info = is_due && info == 0 && pivot.value == T(0) ? k + 1 : info;
      place = is_due ? place_after_swap(place, k, pivot.place) : place;
      row.at[k] = select(place > k, pivot_divisor(pivot.value)(row.at[k]), row.at[k]);
      eliminate(segment, row, k, pivot.lane, place > k);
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
      this->slice.report(problem, info);
  }

private:
  struct Pivot {
    T value;
    int place, lane;
  };

  MGPU_EARLY_INLINE __device__ static void eliminate(const Segment &segment,
                                                     RegisterRow<T, Order> &row, int k,
                                                     int pivot_lane, bool is_below) {
    if constexpr (shares_pivot_row) {
      T *const shared =
          static_cast<T *>(__builtin_assume_aligned(target::block_memory<shared_bytes>(), 16)) +
          target::block_rank() / lanes * (Order + 1);
      segment.sync();
#pragma unroll
      for (int j = k + 1; j < Order; ++j)
        if (segment.rank() == pivot_lane)
          shared[j] = by_parts(row.at[j]);
      segment.sync();
      if (is_below)
        row.eliminate(row.at[k], [&](int j) { return by_parts(shared[j]); }, k + 1);
    } else {
      row.eliminate(
          row.at[k], [&](int j) { return segment.broadcast(by_parts(row.at[j]), pivot_lane); },
          k + 1, is_below);
    }
  }

  // A cheaper argmax, whose key is one word: the magnitude's leading bits, and the lane. That
  // nearly always finds the pivot. If some rows outrank the winner in the exact comparison, it
  // repeats among those.
  __device__ static Pivot find_pivot(const Segment &segment, bool is_candidate, int place, T own) {
    const Real<T> magnitude = abs1(own);
    uint32_t words[sizeof(magnitude) / 4];
    __builtin_memcpy(words, &magnitude, sizeof(magnitude));
    const uint32_t key =
        (words[sizeof(magnitude) / 4 - 1] | 1U << 31U | (lanes - 1)) - segment.rank();
    Pivot best = {};
    do {
      const uint32_t best_key =
          segment.reduce(is_candidate ? key : 0, [](uint32_t a, uint32_t b) { return max(a, b); });
      best.lane = best_key == 0 ? best.lane : int(~best_key % lanes);
      best.value = segment.broadcast(own, best.lane);
      best.place = segment.broadcast(place, best.lane);
      is_candidate &= outranks(magnitude, place, abs1(best.value), best.place);
    } while (!target::vote_all(!is_candidate));
    return best;
  }
};

} // namespace mgpu::lu_impl

// LU of a narrow band, as a Sweep of sliding_window.hpp. It is right-looking, with a look-ahead of
// one column: the first wave updates and factors the next column while the others update the rest.
#pragma once

#include "backends/device/wave_maximum.hpp"
#include "kernels/groups/argmax.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/lapack/banded/sweep_of_band.hpp"
#include "kernels/numerics/branch_free.hpp"

namespace mgpu::banded_impl {

template <class T> struct BandLu : SweepOfBand<T> {
  static constexpr int threads = 512;
  struct Memo {
    Offset filled; // the columns that U has reached
  };
  Int *pivots;
  int given_above; // the diagonals above those are for the fill-in

  static constexpr int bytes(Gpu gpu) { return window_bytes(gpu); }
  constexpr int reach() const { return int(this->a.above); }
  constexpr int steps_at_once(Gpu gpu) const {
    return bytes(gpu) / int(sizeof(T)) / this->height() - reach();
  }
  constexpr bool is_given(int e) const { return e >= this->a.above - given_above; }

  template <Gpu On> __device__ int apply(const Window<T> &window, Memo &memo) const {
    return this->a.below < Segment::widest ? run_steps<false>(window, memo)
                                           : run_steps<true>(window, memo);
  }

  __device__ T finished(const Window<T> &window, int /*done*/, int j, int e) const {
    return by_parts(window.items[j * this->height() + e]);
  }

private:
  // A factored column, from its diagonal on, and the block that it changes, with itself.
  struct Step {
    T *column;
    int rows, cols, pivot;
  };

  // Branches take most of a step's time, so a band that is not tall gets no loops over its rows.
  template <bool IsTall>
  MGPU_EARLY_INLINE __device__ static void for_own_rows(const auto &lanes, int rows, auto visit) {
    int first = 0;
#pragma nounroll
    do
      visit(min(first + lanes.rank(), rows - 1), first + lanes.rank() < rows);
    while (IsTall && (first += lanes.size()) < rows);
  }

  template <bool IsTall> __device__ int run_steps(const Window<T> &window, Memo &memo) const {
    const Band<T> &a = this->a;
    const Int first = window.first;
    const Wave wave = LooseGrid().wave();
    const Segment segment(IsTall ? Segment::widest : Segment::width_for(a.below + 1));
    const int worker = target::block_rank() - wave.size();
    const bool leads = wave.read_lane(worker, 0) < 0; // which shows the compiler that it is uniform
    const auto cols = int(min<Int>(a.cols() - first, window.steps + reach()));
    const auto tallest = int(a.below + 1),
               rows = int(min<Int>(a.rows() - first, window.steps + tallest));
    int filled = first > 0 && memo.filled == 0 ? min(cols, reach()) : int(memo.filled - first);
    int *const posted = static_cast<int *>(target::team_scratch()); // two pivots, by turns
    int first_zero = window.steps;
    Step step{window.items, 1, 0, 0};
    target::block_barrier();
#pragma nounroll
    for (int k = 0; k < window.steps; ++k) {
      T *const column = this->diagonal(window, k);
      const int height = min(tallest, rows - k);
      if (leads)
        factor<IsTall>(wave, step, column, height, posted + k % 2);
      else
        update<IsTall>(segment, step, 2, worker, threads - wave.size());
      target::block_barrier();
      const int pivot = posted[k % 2];
      if (window.is_final && worker == -1)
        pivots[first + k] = first + k + max(pivot, 0) + 1;
      first_zero = pivot < 0 ? min(first_zero, k) : first_zero;
      filled = pivot < 0 ? filled : max(filled, min(cols, k + pivot + given_above + 1));
      step = {column, height, pivot < 0 ? 0 : filled - k, max(pivot, 0)};
    }
    update<true>(segment, step, 1, target::block_rank(), threads);
    target::block_barrier();
    memo.filled = Offset(first) + filled;
    // A zero fails a trial, so that only the block which runs to the end has an info.
    if (first_zero < window.steps && window.is_final && worker == -1 && *this->info == 0)
      *this->info = first + first_zero + 1;
    return window.is_final ? window.steps : first_zero;
  }

  // The step's columns from `left` on. The lanes of one wave swap and update each.
  template <bool IsTall>
  __device__ void update(const Segment &segment, const Step &step, int left, int worker,
                         int workers) const {
    constexpr int together = sizeof(T) == 16 || !IsTall ? 2 : 4;
    const int shift = __builtin_ctz(segment.size()), segments = workers >> shift;
    const int first_of_wave = (worker & -target::wave_size()) >> shift;
#pragma nounroll
    for (; left + first_of_wave < step.cols; left += together * segments) {
      T *others[together], tops[together], displaced[together];
      const auto own = [&](int h) { return left + (worker >> shift) + h * segments; };
#pragma unroll
      for (int h = 0; h < together; ++h) {
        others[h] = step.column + (own(h) < step.cols ? own(h) : 0) * (this->height() - 1);
        tops[h] = by_parts(others[h][step.pivot]);
        displaced[h] = by_parts(others[h][0]);
      }
      segment.sync();
      for_own_rows<IsTall>(segment, step.rows, [&](int i, bool exists) {
        const T multiplier = by_parts(step.column[i]);
        T old[together];
#pragma unroll
        for (int h = 0; h < together; ++h)
          old[h] = select(i == step.pivot, displaced[h], *(exists ? others[h] + i : step.column));
#pragma unroll
        for (int h = 0; h < together; ++h)
          if (exists && own(h) < step.cols)
            others[h][i] = select(i == 0, tops[h], multiply_add(-multiplier, tops[h], old[h]));
      });
    }
  }

  // Applies the last step to the column after it, and factors that. A zero pivot is posted as -1.
  template <bool IsTall>
  __device__ static void factor(const Wave &wave, const Step &last, T *column, int rows,
                                int *posted) {
    const bool is_changed = last.cols > 1;
    const T top = by_parts(column[is_changed ? last.pivot - 1 : 0]),
            displaced = by_parts(column[is_changed ? -1 : 0]);
    ArgmaxCandidate<Real<T>> best;
    T value;
    for_own_rows<IsTall>(wave, rows, [&](int i, bool exists) {
      const T old = by_parts(column[i]),
              multiplier = by_parts(last.column[min(i + 1, last.rows - 1)]);
      value =
          select(is_changed && i + 1 < last.rows,
                 multiply_add(-multiplier, top, select(i + 1 == last.pivot, displaced, old)), old);
      wave.sync();
      if (IsTall && exists)
        column[i] = by_parts(value);
      if (exists && exceeds(abs1(value), best.magnitude))
        best = {abs1(value), i};
    });
    if (is_changed && wave.rank() == 0)
      column[-1] = by_parts(top);
    const int row = pivot_row<IsTall>(wave, best);
    wave.sync();
    const T pivot = IsTall ? by_parts(column[row]) : wave.read_lane(by_parts(value), row),
            diagonal = IsTall ? by_parts(column[0]) : wave.read_lane(by_parts(value), 0);
    wave.sync();
    if (wave.rank() == 0)
      *posted = pivot == T(0) ? -1 : row;
    const Divisor<T> over_pivot = quick_divisor(select(pivot == T(0), T(1), pivot));
    for_own_rows<IsTall>(wave, rows, [&](int i, bool exists) {
      const T own = IsTall && exists ? by_parts(column[i]) : by_parts(value);
      const T result = select(i == 0, pivot, over_pivot(select(i == row, diagonal, own)));
      if (exists)
        column[i] = by_parts(result);
    });
  }

  // The magnitudes' leading words mostly decide, and take far fewer instructions than an argmax.
  template <bool IsTall>
  __device__ static int pivot_row(const Wave &wave, ArgmaxCandidate<Real<T>> own) {
    using R = Real<T>;
    using Bits = __type_pack_element<sizeof(R) == 8, int32_t, int64_t>;
    const R infinity = __builtin_inf(),
            bounded = own.magnitude < infinity ? own.magnitude : infinity;
    const auto key = int(__builtin_bit_cast(Bits, bounded) >> (8 * sizeof(R) - 32));
    const uint64_t winners = target::ballot(key == target::wave_maximum(key));
    if ((winners & (winners - 1)) != 0)
      return int(argmax(wave, own).index);
    const int lane = __builtin_ctzll(winners);
    return IsTall ? wave.read_lane(int(own.index), lane) : lane;
  }
};

} // namespace mgpu::banded_impl

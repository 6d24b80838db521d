// The steps of narrow bands, as Sweeps of sliding_window.hpp.
#pragma once

#include "kernels/blas/banded/forward_sweep.hpp"
#include "kernels/groups/segment.hpp"
#include "kernels/lapack/banded/band_lu_group.hpp"
#include "kernels/lapack/banded/narrow_band.hpp"

namespace mgpu {
namespace banded_impl {

// What the factorisations share: their items are the band's columns.
template <class T> struct SweepOfBand {
  using Value = T;
  static constexpr int threads = 256, loads_ahead = sizeof(T) == 16 ? 4 : 8, least_steps = 192;

  Band<T> a;
  Int *info;

  constexpr Int steps() const { return min(a.rows(), a.cols()); }
  static constexpr Int problems() { return 1; }
  constexpr int height() const { return int(height_of(a)); }
  __device__ T *address(int /*problem*/, Offset col, int e) const {
    const Offset row = col + e - a.above;
    const bool exists = e - a.above <= a.below && row >= 0 && row < a.rows() && col < a.cols();
    return exists ? &a.matrix(row, col) : nullptr;
  }

protected:
  // Element (i, j + 1) lies height - 1 after (i, j).
  __device__ T *diagonal(const Window<T> &window, int j) const {
    return window.items + j * height() + int(a.above);
  }
};

// Right-looking, with one barrier for each column. Columns are scaled only as they are stored.
template <class T> struct BandCholesky : SweepOfBand<T> {
  struct Memo {};
  Int info_offset;

  static constexpr int bytes(Gpu) { return 62 << 10; }
  constexpr int reach() const { return int(min(this->a.below, this->a.cols())); }
  constexpr int steps_at_once(Gpu gpu) const {
    return bytes(gpu) / int(sizeof(T)) / this->height() - reach();
  }
  static constexpr bool is_given(int /*e*/) { return true; }

  template <Gpu> __device__ int apply(const Window<T> &window, Memo & /*memo*/) const {
    const int width = reach(), down = power_of_two_for(width, 64), across = this->threads / down;
    const int i = 1 + target::block_rank() % down, own_col = 1 + target::block_rank() / down;
    target::block_barrier();
    int done = 0;
#pragma nounroll
    for (; done < window.steps && real_part(*this->diagonal(window, done)) > 0; ++done) {
      const T *column = this->diagonal(window, done);
      if (own_col <= i && i <= width) {
        const Real<T> inverse = 1 / square_root(real_part(column[0]));
        const T multiplier = -column[i] * inverse;
        for (int j = own_col; j <= i; j += across) {
          T &element = this->diagonal(window, done + j)[i - j];
          element = multiply_add(multiplier, conjugate(column[j] * inverse), by_parts(element));
        }
      }
      target::block_barrier();
    }
    if (done < window.steps && window.is_final && target::block_rank() == 0)
      *this->info = info_offset + window.first + done + 1;
    return done;
  }

  __device__ T finished(const Window<T> &window, int done, int j, int below) const {
    const T *column = this->diagonal(window, j), element = by_parts(column[below]);
    const Real<T> pivot = real_part(column[0]), root = square_root(pivot);
    return select(j < done, select(below == 0, T(root), element * (1 / root)),
                  select(j == done && below == 0, T(pivot), element));
  }
};

// Each wave finds the pivot for itself, and the lanes of one wave swap and update each column, so a
// step takes one barrier. The pivot's own column is swapped and scaled only as it is stored.
template <class T> struct BandLu : SweepOfBand<T> {
  struct Memo {
    Offset filled; // the columns that U has reached
  };
  Int *pivots;

  static constexpr int bytes(Gpu gpu) { return window_bytes(gpu); }
  constexpr int reach() const { return int(min(this->a.above, this->a.cols())); }
  constexpr int steps_at_once(Gpu gpu) const {
    return bytes(gpu) / int(sizeof(T)) / this->height() - reach();
  }
  constexpr bool is_given(int e) const { return e >= this->a.below; } // not the fill-in

  template <Gpu> __device__ int apply(const Window<T> &window, Memo &memo) const {
    const Band<T> &a = this->a;
    const Int first = window.first;
    const Segment segment(Segment::width_for(a.below + 1));
    const int given_above = int(a.above - a.below);
    const auto cols = int(min<Int>(a.cols() - first, window.steps + reach()));
    int filled = first > 0 && memo.filled == 0 ? min(cols, reach()) : int(memo.filled - first);
    target::block_barrier();
#pragma nounroll
    for (int k = 0; k < window.steps; ++k) {
      T *const column = this->diagonal(window, k);
      const auto rows = int(min<Int>(a.below + 1, a.rows() - first - k));
      ArgmaxCandidate<Real<T>> best;
      for (int i = segment.rank(); i < rows; i += segment.size())
        if (exceeds(abs1(column[i]), best.magnitude))
          best = {abs1(column[i]), i};
      best = argmax(segment, best);
      if (window.is_final && target::block_rank() == 0)
        pivots[first + k] = first + k + best.index + 1;
      if (best.magnitude == 0) {
        if (!window.is_final) // so that only the block which runs to the end has an info
          return k;
        if (target::block_rank() == 0 && *this->info == 0)
          *this->info = first + k + 1;
        continue;
      }
      filled = max(filled, min(cols, k + int(best.index) + given_above + 1));
      eliminate(segment, column, this->height() - 1, rows, filled - k, int(best.index));
      target::block_barrier();
    }
    memo.filled = Offset(first) + filled;
    target::block_barrier();
    return window.steps;
  }

  __device__ T finished(const Window<T> &window, int done, int j, int e) const {
    const int below = e - int(this->a.above);
    const T *column = this->diagonal(window, j), element = by_parts(column[below]);
    if (j >= done || below < 0)
      return element;
    const Int pivot = pivots[window.first + j] - 1 - window.first - j;
    return select(
        below == 0, column[pivot],
        lu_impl::pivot_divisor(column[pivot])(select(below == pivot, column[0], element)));
  }

private:
  __device__ static void eliminate(const Segment &segment, T *column, int stride, int rows,
                                   int cols, int pivot) {
    const int shift = __builtin_ctz(segment.size()), own = target::block_rank() >> shift;
    const int first_of_wave = (target::block_rank() & -target::wave_size()) >> shift;
    const Divisor<T> over_pivot = Divisor<T>::of(column[pivot]);
#pragma nounroll
    for (int left = 1; left + first_of_wave < cols; left += BandLu::threads >> shift) {
      const bool has_column = left + own < cols;
      T *const other = column + (has_column ? left + own : 0) * stride;
      const T top = by_parts(other[pivot]), displaced = by_parts(other[0]);
      segment.sync();
      for (int i = segment.rank(); i < rows && has_column; i += segment.size()) {
        const T multiplier = over_pivot(column[i == pivot ? 0 : i]);
        other[i] = select(i == 0, top,
                          multiply_add(-multiplier, top, select(i == pivot, displaced, other[i])));
      }
    }
  }
};

// Gbtrf's swaps and multipliers. Their transposes go upwards, so that the items are the rows in
// reverse, from `reach` below the last step's.
template <class T> struct BandEliminations : SweepOfVector<T, Int> {
  const Int *pivots;
  bool is_transposed;

  constexpr Int steps() const { return this->b.rows - 1; }
  __device__ T *address(int problem, Offset item, int /*e*/) const {
    const Offset row = is_transposed ? Offset(steps()) - 1 + this->reach() - item : item;
    return row < this->b.rows ? &this->b(row, problem) : nullptr;
  }

  template <Gpu On> __device__ int apply(const Window<T> &window, auto & /*memo*/) const {
    constexpr int lanes = traits_of(On).wave_size;
    const Int first = is_transposed ? steps() - window.first - window.steps : window.first;
    const auto staged = this->stage(
        window, first, [&](Int k) { return pivots[k]; }, [&](Int pivot) { return pivot - first; });
    const int width = this->reach(), size = window.steps + width, thread = target::block_rank();
    const auto rows = int(min<Int>(size, this->b.rows - first));
    const BandElimination<T> op{
        is_transposed ? Transpose::plain : Transpose::none,
        {{staged.multipliers - 1, rows, window.steps, 1, width - 1}, width, 0},
        staged.extras,
        {}};
    const auto in_memory = [&](const auto &group) {
#pragma nounroll
      for (int step = 0; step < window.steps; ++step) {
        if (is_transposed)
          eliminate_transposed(group, op, Vector<T>{window.items + size - 1, rows, -1},
                               window.steps - 1 - step);
        else
          banded_impl::eliminate(group, op, Vector<T>{window.items, rows, 1}, step);
        group.sync();
      }
    };
    if (is_transposed && width <= 8) {
      if (thread == 0)
        in_memory(Thread{});
    } else if (thread < lanes && (is_transposed || width >= lanes)) {
      in_memory(Wave(thread, lanes));
    } else if (thread < lanes) {
      this->template substitute<lanes>(
          window, staged.multipliers, [&](int k, const Wave &wave, T &own) {
            const int partner = int(staged.extras[k] - 1) & (lanes - 1);
            const T top = wave.read_lane(own, partner),
                    displaced = wave.read_lane(own, k & (lanes - 1));
            own = select(thread == partner, displaced, own);
            return top;
          });
    }
    target::block_barrier();
    return window.steps;
  }
};

} // namespace banded_impl

template <class T> void plan(Queue &queue, const NarrowPbtrf<T> &op, Int *info) {
  launch_sliding(queue, banded_impl::BandCholesky<T>{{op.a, info}, op.info_offset},
                 2 * queue.processors);
}
template <class T> void plan(Queue &queue, const NarrowGbtrf<T> &narrow, Int *info) {
  launch_sliding(queue, banded_impl::BandLu<T>{{narrow.op.a, info}, narrow.op.pivots},
                 queue.processors);
}
template <class T> void plan(Queue &queue, const NarrowElimination<T> &narrow, Int * /*info*/) {
  using Sweep = banded_impl::BandEliminations<T>;
  const auto &[transpose, lu, pivots, b] = narrow.op;
  const Band<const T> l{transpose == Transpose::conjugate ? lu.matrix.conjugates() : lu.matrix,
                        min(lu.below, b.rows), 0};
  launch_sliding(queue, Sweep{{l, b}, pivots, transpose != Transpose::none},
                 Sweep::blocks_per_processor * queue.processors);
}

MGPU_KERNEL(cholesky, banded_impl::SlidingKernel<banded_impl::BandCholesky<Scalar>>)
MGPU_KERNEL(lu, banded_impl::SlidingKernel<banded_impl::BandLu<Scalar>>)
MGPU_KERNEL(elimination, banded_impl::SlidingKernel<banded_impl::BandEliminations<Scalar>>)

} // namespace mgpu

// The steps of narrow bands, as Sweeps of sliding_window.hpp.
#pragma once

#include "kernels/blas/banded/forward_sweep.hpp"
#include "kernels/lapack/banded/narrow_lu.hpp"
#include "kernels/numerics/branch_free.hpp"

namespace mgpu {
namespace banded_impl {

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
        const Real<T> inverse = RootAndInverse<Real<T>>::of(real_part(column[0])).inverse;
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
    const Real<T> pivot = real_part(column[0]);
    const auto [root, inverse] = RootAndInverse<Real<T>>::of(pivot);
    return select(j < done, select(below == 0, T(root), element * inverse),
                  select(j == done && below == 0, T(pivot), element));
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
    const Wave wave = LooseGrid().wave();
    const bool leads = wave.read_lane(thread, 0) == 0; // so that the compiler knows it is uniform
    if (leads && is_transposed && width <= 4) {
      go_upwards<4>(wave, window, staged, rows);
    } else if (leads && is_transposed) {
      go_upwards<lanes>(wave, window, staged, rows);
    } else if (!is_transposed && width >= lanes) {
      go_downwards(window, staged, rows);
    } else if (leads) {
      this->template substitute<lanes>(
          window, staged.multipliers, [&](int k, const Wave & /*wave*/, T &own) {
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

private:
  // By the whole block. The thread that finishes the next pivot's row also copies it aside, so that
  // the row can change while others read it, and a step needs only one barrier.
  __device__ void go_downwards(const Window<T> &window, const auto &staged, int rows) const {
    const int width = this->reach(), thread = target::block_rank();
    T *const x = window.items, *const tops = static_cast<T *>(target::team_scratch());
    const auto partner_of = [&](int k) { return int(staged.extras[min(k, window.steps - 1)]) - 1; };
    int partner = partner_of(0), next = partner_of(1);
    if (thread == 0)
      tops[0] = by_parts(x[partner]);
#pragma nounroll
    for (int k = 0; k < window.steps; ++k) {
      const int later = partner_of(k + 2);
      target::block_barrier();
      const T top = by_parts(tops[k & 1]);
#pragma nounroll
      for (int below = thread; below <= width && k + 1 + below < rows; below += this->threads) {
        const int i = k + 1 + below;
        const T multiplier = by_parts(staged.multipliers[k * width + min(below, width - 1)]);
        const T given = by_parts(x[i == partner ? k : i]);
        const T own = select(below < width, multiply_add(-multiplier, top, given), given);
        x[i] = by_parts(own);
        if (i == partner)
          x[k] = by_parts(top);
        if (i == next)
          tops[(k + 1) & 1] = by_parts(own);
      }
      partner = next, next = later;
    }
  }

  // A sum takes `Width` lanes. That is a constant, since branches would take most of a step.
  template <int Width>
  __device__ void go_upwards(const Wave &wave, const Window<T> &window, const auto &staged,
                             int rows) const {
    const int width = this->reach();
#pragma nounroll
    for (int k = window.steps - 1, item = width; k >= 0; --k, ++item) {
      T *const x = window.items + item; // row k. Those below it come before it.
      T *const partner = x - (int(staged.extras[k]) - 1 - k);
      const T given = by_parts(*x), displaced = by_parts(*partner);
      const T *const multipliers = staged.multipliers + k * width;
      const int count = min(width, rows - 1 - k), own = min(wave.rank(), count - 1);
      T sum = select(own == wave.rank(), multipliers[own] * x[-1 - own], T(0));
#pragma nounroll
      for (int i = wave.size(); i < count; i += wave.size())
        if (const int later = i + wave.rank(); later < count)
          sum = multiply_add(multipliers[later], x[-1 - later], sum);
      const T result = given - wave.reduce_segments(sum, Width, plus);
      wave.sync();
      if (wave.rank() == 0) {
        *x = by_parts(displaced);
        *partner = by_parts(result);
      }
      wave.sync();
    }
  }
};

} // namespace banded_impl

template <class T> void plan(Queue &queue, const NarrowPbtrf<T> &op, Int *info) {
  launch_sliding(queue, banded_impl::BandCholesky<T>{{op.a, info}, op.info_offset},
                 2 * queue.processors);
}
template <class T> void plan(Queue &queue, const NarrowGbtrf<T> &narrow, Int *info) {
  const Band<T> a = narrow.band();
  const auto given_above = int(min(a.above, narrow.op.a.above - narrow.op.a.below));
  launch_sliding(queue, banded_impl::BandLu<T>{{a, info}, narrow.op.pivots, given_above},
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

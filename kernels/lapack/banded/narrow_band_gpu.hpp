#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/banded/band_lu_group.hpp"
#include "kernels/lapack/banded/narrow_band.hpp"

namespace mgpu {
namespace banded_impl {

// Right-looking, with one barrier for each column. Columns are scaled only as they are stored.
template <class T> struct BandCholeskyKernel : NarrowPbtrf<T> {
  static constexpr int threads = 256, bytes = 62 << 10;
  Int *info;

  static constexpr BlockShape shape(Gpu) { return {threads, bytes}; }

  template <Gpu> __device__ void run() const {
    const Band<T> &a = this->a;
    const int width = int(a.below), down = power_of_two_for(width, 64), across = threads / down;
    const int i = 1 + target::block_rank() % down, own_col = 1 + target::block_rank() / down;
    const Int fitting = Window<T>::cols_that_fit(a, bytes);
    for (Int first = 0; first < a.cols();) {
      const Window<T> window{static_cast<T *>(target::block_memory<bytes>()), a, first,
                             int(min(fitting, a.cols() - first))};
      window.template load<threads>();
      const int ready = first + window.cols == a.cols() ? window.cols : window.cols - width;
      int done = 0;
#pragma nounroll
      for (; done < ready && real_part(*window.diagonal(done)) > 0; ++done) {
        const T *column = window.diagonal(done);
        if (own_col <= i && i <= min(width, window.cols - 1 - done)) {
          const Real<T> inverse = 1 / square_root(real_part(column[0]));
          const T multiplier = -column[i] * inverse;
          for (int j = own_col; j <= i; j += across) {
            T &element = window.diagonal(done + j)[i - j];
            element = multiply_add(multiplier, conjugate(column[j] * inverse), by_parts(element));
          }
        }
        target::block_barrier();
      }
      window.template store<threads>([&](int j, int below, T element) {
        const Real<T> pivot = real_part(*window.diagonal(j)), root = square_root(pivot);
        return select(j < done, select(below == 0, T(root), element * (1 / root)),
                      select(j == done && below == 0, T(pivot), element));
      });
      if (done < ready) {
        if (target::block_rank() == 0)
          *info = this->info_offset + first + done + 1;
        return;
      }
      first += done;
    }
  }
};

// Each wave finds the pivot for itself, and the lanes of one wave swap and update each column, so a
// step takes one barrier. The pivot's own column is swapped and scaled only as it is stored.
template <class T> struct BandLuKernel : NarrowGbtrf<T> {
  static constexpr int threads = 256;
  Int *info;

  static constexpr BlockShape shape(Gpu gpu) { return {threads, window_bytes(gpu)}; }

  template <Gpu On> __device__ void run() const {
    const Band<T> &a = this->op.a;
    Int *const pivots = this->op.pivots;
    const auto given_above = int(a.above - a.below);
    const Int steps = min(a.rows(), a.cols()),
              fitting = Window<T>::cols_that_fit(a, window_bytes(On));
    const Int cols = Int(min<Offset>(a.cols(), Offset(steps) + a.above));
    const Segment segment(Segment::width_for(a.below + 1));
    Int zero_pivot = 0, loaded = 0, filled = 0; // those count the columns seen, and reached by U
    for (Int first = 0; first < steps;) {
      const Window<T> window{static_cast<T *>(target::block_memory<window_bytes(On)>()), a, first,
                             int(min(fitting, cols - first))};
      window.template load<threads>();
      for_each_element(Block<threads>(), a.below, first + window.cols - loaded,
                       [&](Offset i, Offset j) {
                         window.diagonal(int(loaded - first + j))[i - a.above] =
                             T(0); // the room for the fill-in
                       });
      loaded = first + window.cols;
      target::block_barrier();

      const int ready = loaded == cols ? int(steps - first) : window.cols - int(a.above);
#pragma nounroll
      for (int k = 0; k < ready; ++k) {
        T *const column = window.diagonal(k);
        const auto rows = int(min<Int>(a.below + 1, a.rows() - first - k));
        ArgmaxCandidate<Real<T>> best;
        for (int i = segment.rank(); i < rows; i += segment.size())
          if (exceeds(abs1(column[i]), best.magnitude))
            best = {abs1(column[i]), i};
        best = argmax(segment, best);
        if (target::block_rank() == 0)
          pivots[first + k] = first + k + best.index + 1;
        if (best.magnitude == 0) {
          zero_pivot = zero_pivot == 0 ? first + k + 1 : zero_pivot;
          continue;
        }
        filled = max(filled, min<Int>(cols, first + k + best.index + given_above + 1));
        eliminate(segment, column, window.height() - 1, rows, int(filled - first - k),
                  int(best.index));
        target::block_barrier();
      }
      target::block_barrier();
      window.template store<threads>([&](int j, int below, T element) {
        if (j >= ready || below < 0)
          return element;
        const T *column = window.diagonal(j);
        const Int pivot = pivots[first + j] - 1 - first - j;
        return select(
            below == 0, column[pivot],
            lu_impl::pivot_divisor(column[pivot])(select(below == pivot, column[0], element)));
      });
      first += ready;
    }
    if (zero_pivot != 0 && target::block_rank() == 0)
      *info = zero_pivot;
  }

private:
  __device__ static void eliminate(const Segment &segment, T *column, int stride, int rows,
                                   int cols, int pivot) {
    const int shift = __builtin_ctz(segment.size()), own = target::block_rank() >> shift;
    const int first_of_wave = (target::block_rank() & -target::wave_size()) >> shift;
    const Divisor<T> over_pivot = Divisor<T>::of(column[pivot]);
#pragma nounroll
    for (int left = 1; left + first_of_wave < cols; left += threads >> shift) {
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

// A block for each column of b. It stages a run of the factor's columns, for one wave or thread to
// apply.
template <class T> struct BandEliminationKernel : NarrowElimination<T> {
  static constexpr int threads = 128, bytes = NarrowElimination<T>::shared_bytes;

  static constexpr BlockShape shape(Gpu) { return {threads, bytes}; }

  template <Gpu On> __device__ void run() const {
    const BandElimination<T> &op = this->op;
    const Block<threads> block;
    const bool forwards = op.transpose == Transpose::none;
    const auto width = int(op.lu.below), at_once = int(this->columns());
    const Int n = op.b.rows, runs = divide_up<Int>(n - 1, at_once);
    const Vector<T> b = op.b.column(target::block_index());
    Int *const pivots = static_cast<Int *>(target::block_memory<bytes>());
    T *const x = reinterpret_cast<T *>(pivots) + 2 * at_once, *const multipliers =
                                                                  x + at_once + width;
    for (Int run = 0; run < runs; ++run) {
      const Int first = (forwards ? run : runs - 1 - run) * at_once;
      const auto count = int(min<Int>(at_once, n - 1 - first)),
                 rows = int(min<Int>(count + width, n - first));
      const auto stage = [&]<class Element>(Element *to, int size, auto load) {
        read_ahead<4>(block.rank(), size, threads, load, [&](int e, Element value) {
          if (e < size)
            to[e] = by_parts(value);
        });
      };
      stage(pivots, count, [&](int k) { return op.pivots[first + k] - first; });
      stage(x, rows, [&](int i) { return by_parts(b[first + i]); });
      stage(multipliers, count * width, [&](int e) {
        const int k = e / width, i = k + 1 + e % width;
        return i < rows ? by_parts(op.lu.matrix(first + i, first + k)) : T(0);
      });
      block.wait();

      const BandElimination<T> staged{
          op.transpose, {{multipliers - 1, rows, count, 1, width - 1}, width, 0}, pivots, {}};
      const auto apply = [&](const auto &group) {
#pragma nounroll
        for (int step = 0; step < count; ++step) {
          if (forwards)
            banded_impl::eliminate(group, staged, Vector<T>{x, rows, 1}, step);
          else
            eliminate_transposed(group, staged, Vector<T>{x, rows, 1}, count - 1 - step);
          group.sync();
        }
      };
      constexpr int lanes = traits_of(On).wave_size;
      if (width <= (forwards ? 1 : 8)) {
        if (block.rank() == 0)
          apply(Thread{});
      } else if (block.rank() < lanes) {
        apply(Wave(block.rank(), lanes));
      }
      block.wait();
      for_each_index(block, 0, rows, [&](Offset i) { b[first + i] = by_parts(x[i]); });
      block.wait();
    }
  }
};

} // namespace banded_impl

template <class T> void plan(Queue &queue, const NarrowPbtrf<T> &op, Int *info) {
  queue.launch(banded_impl::BandCholeskyKernel<T>{op, info}, 1);
}
template <class T> void plan(Queue &queue, const NarrowGbtrf<T> &op, Int *info) {
  queue.launch(banded_impl::BandLuKernel<T>{op, info}, 1);
}
template <class T> void plan(Queue &queue, const NarrowElimination<T> &op, Int * /*info*/) {
  queue.launch(banded_impl::BandEliminationKernel<T>{op}, op.op.b.cols);
}

MGPU_KERNEL(cholesky, banded_impl::BandCholeskyKernel<Scalar>)
MGPU_KERNEL(lu, banded_impl::BandLuKernel<Scalar>)
MGPU_KERNEL(elimination, banded_impl::BandEliminationKernel<Scalar>)

} // namespace mgpu

// gtsv by several threads of a block, for a system that needs no row swap.
//
// The pivots, the forward substitution and the back substitution are each a recurrence in one
// number, the term that a row passes on to the next. Each thread tries its chunk of rows from a
// guess of that. As in recurrence.hpp, Newton's method corrects the guesses until the chunks meet
// within the rounding of each seam's equation, and only then is anything stored.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/lapack/tridiagonal/step_map.hpp"
#include "kernels/lapack/tridiagonal/tridiagonal.hpp"
#include "kernels/numerics/branch_free.hpp"

namespace mgpu::tridiagonal_impl {

// The threads of a system are neighbours. All of the block's make each call.
template <class T, int Threads> class SharedSystem {
public:
  using Map = FirstOrderMap<T>;
  struct Scratch {
    Map maps[Threads];
    bool is_refused[Threads]; // by a system's first thread
  };

  // A chunk has `length` rows. A thread without a system has a `rank` of -1.
  __device__ SharedSystem(const Gtsv<T> &op, Int length, int rank, void *scratch)
      : op_(op), length_(length), rank_(rank), chunks_(int(divide_up(op.a.order, length))),
        tolerance_(8 * square_root(Real<T>(max<Int>(length, 16))) * Limits<Real<T>>::epsilon),
        scratch_(*static_cast<Scratch *>(scratch)) {}

  // Returns false, with the system as it was, if that needs a swap or may be singular.
  __device__ bool solve() const {
    scratch_.is_refused[target::block_rank()] = rank_ < 0;
    const Tridiagonal<T> &a = op_.a;
    const Real<T> doubtful = 4 * min(Real<T>(chunks_) * tolerance_, square_root(tolerance_));
    const auto beside = [&](const T *side, Int k) {
      return k >= 0 && k + 1 < a.order ? by_parts(side[k]) : T(0);
    };
    shoot({a.diagonal, a.order, 1}, false, [&](Int k, T given, T term, bool stores) {
      const T pivot = given - term, under = beside(a.below, k);
      const Divisor<T> over_pivot = quick_divisor(pivot);
      const T multiplier = over_pivot(under), next = multiplier * beside(a.above, k);
      if (stores) {
        a.diagonal[k] = by_parts(pivot);
        if (k + 1 < a.order)
          a.below[k] = by_parts(multiplier);
      }
      return Row{next, over_pivot(next),
                 abs1(pivot) >= abs1(under) && abs1(pivot) > doubtful * (abs1(given) + abs1(term))};
    });
#pragma nounroll
    for (Int j = 0; j < op_.b.cols; ++j) {
      const Vector<T> x = op_.b.column(j);
      shoot(x, false, [&](Int k, T given, T term, bool stores) {
        const T multiplier = beside(a.below, k);
        if (stores)
          x[k] = given - term;
        return Row{multiplier * (given - term), -multiplier};
      });
      shoot(x, true, [&](Int k, T given, T term, bool stores) {
        const Divisor<T> over_pivot = quick_divisor_for_all(by_parts(a.diagonal[k]));
        const T unknown = over_pivot(given - term), above = beside(a.above, k - 1);
        if (stores)
          x[k] = by_parts(unknown);
        return Row{above * unknown, -over_pivot(above)};
      });
    }
    target::block_barrier();
    if (is_refused())
      return false;
    for (Offset k = rank_; k + 2 < a.order && rank_ < chunks_; k += chunks_)
      a.below[k] = T(0); // U's second superdiagonal
    return true;
  }

private:
  struct Row {
    T term, gain; // what it passes on, and the derivative of that by what it got
    bool is_good = true;
  };

  __device__ bool &is_refused() const {
    return scratch_.is_refused[target::block_rank() - max(rank_, 0)];
  }

  // Runs step(k, given[k], term, stores) over all rows. It begins with a barrier.
  template <class Step> __device__ void shoot(Vector<T> given, bool goes_up, Step step) const {
    const Block<Threads> block;
    const Offset passed = Offset(rank_) * length_;
    const Int direction = goes_up ? -1 : 1, start = Int(goes_up ? given.size - 1 - passed : passed);
    block.sync();
    Int count = is_refused() ? 0 : Int(max<Offset>(0, min<Offset>(length_, given.size - passed)));
    const Real<T> size = count > 0 ? abs1(given[start]) : 0;
    T first = T(0);
    block.sync();
#pragma nounroll
    for (bool is_settled = false;;) {
      Row all{first, T(1)};
#pragma nounroll
      for (Int i = 0, k = start; i < count; ++i, k += direction) {
        const Row row = step(k, by_parts(given[k]), by_parts(all.term), is_settled);
        all = {by_parts(row.term), all.gain * row.gain, all.is_good && row.is_good};
      }
      if (is_settled)
        return;
      if (!all.is_good)
        is_refused() = true;
      scratch_.maps[block.rank()] = Map::affine(T(0), all.term);
      block.sync();
      count = is_refused() ? 0 : count;
      const T before = count > 0 && rank_ > 0 ? scratch_.maps[block.rank() - 1].offset() : T(0);
      const bool misses = count > 0 && !is_near(before, first, tolerance_, size + abs1(before));
      is_settled = block.reduce(int(misses), plus) == 0;
      if (is_settled)
        continue;
      // The first chunk that misses gets its true start, so this ends.
      const T correction =
          sum_before(Map::affine(all.gain, select(misses, all.gain * (before - first), T(0))));
      first = select(misses, before, first) + select(is_finite(abs1(correction)), correction, T(0));
    }
  }

  // The offset of the product of the earlier chunks' maps.
  __device__ T sum_before(Map map) const {
    Map *const own = scratch_.maps + target::block_rank();
    *own = map;
#pragma nounroll
    for (int distance = 1; distance < chunks_ - 1; distance *= 2) {
      target::block_barrier();
      if (rank_ >= distance)
        map = map.after(own[-distance], false);
      target::block_barrier();
      *own = map;
    }
    target::block_barrier();
    const T sum = rank_ > 0 ? own[-1].offset() : T(0);
    target::block_barrier();
    return sum;
  }

  const Gtsv<T> &op_;
  Int length_;
  int rank_, chunks_;
  Real<T> tolerance_;
  Scratch &scratch_;
};

} // namespace mgpu::tridiagonal_impl

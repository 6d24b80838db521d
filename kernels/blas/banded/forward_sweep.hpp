// Forward substitution with a narrow band, as a Sweep of sliding_window.hpp for each column of b.
#pragma once

#include "kernels/blas/banded/sliding_window.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu::banded_impl {

// What the sweeps over a column of b share. In shared memory, the elements of b are followed by the
// factor's columns, and by one `Extra` for each of those.
template <class T, class Extra> struct SweepOfVector {
  using Value = T;
  struct Memo {};
  static constexpr int threads = 256, loads_ahead = 4, least_steps = 256, blocks_per_processor = 4;

  Band<const T> l;
  Matrix<T> b;

  static constexpr int bytes(Gpu = {}) { return 48 << 10; }
  constexpr Int problems() const { return b.cols; }
  constexpr int reach() const { return int(l.below); }
  static constexpr int height() { return 1; }
  static constexpr bool is_given(int /*e*/) { return true; }
  constexpr int steps_at_once(Gpu = {}) const {
    const Offset size = sizeof(T);
    return int((bytes() - l.below * size - 8) / ((l.below + 1) * size + Offset(sizeof(Extra))));
  }
  __device__ static T finished(const Window<T> &window, int /*done*/, int j, int /*e*/) {
    return by_parts(window.items[j]);
  }

protected:
  struct Staged {
    T *multipliers; // `reach` for each step
    Extra *extras;
  };

  // Of the factor's columns from `first` on. It ends with a barrier.
  template <class Load, class Convert>
  __device__ Staged stage(const Window<T> &window, Int first, Load load, Convert convert) const {
    const int width = reach(), size = window.steps * width;
    T *const multipliers = window.items + window.steps + width;
    const int used = (window.steps + width + size) * int(sizeof(T));
    auto *const extras =
        reinterpret_cast<Extra *>(reinterpret_cast<char *>(window.items) + (used + 7) / 8 * 8);
    read_ahead<sizeof(T) == 16 ? 4 : 8>(
        target::block_rank(), size, threads,
        [&](int e) {
          const Offset k = first + e / width, i = k + 1 + e % width;
          return i < b.rows ? by_parts(l.matrix(i, k)) : T(0);
        },
        [&](int e, T value) {
          if (e < size)
            multipliers[e] = l.matrix.as_read(value);
        });
    read_ahead<2>(
        target::block_rank(), window.steps, threads, [&](int k) { return load(first + k); },
        [&](int k, auto value) {
          if (k < window.steps)
            extras[k] = convert(value);
        });
    target::block_barrier();
    return {multipliers, extras};
  }

  // By the block's first wave, whose lanes hold the next rows in a ring, so that a step waits only
  // for a shuffle and a product. unknown(k, wave, own) returns that of step k to all lanes.
  template <int Lanes, class Unknown>
  __device__ void substitute(const Window<T> &window, const T *multipliers, Unknown unknown) const {
    const int lane = target::block_rank(), width = reach(), size = window.steps + width;
    const Wave wave(lane, Lanes);
    const auto item = [&](int i) { return i < size ? by_parts(window.items[i]) : T(0); };
    T own = item(lane);
#pragma nounroll
    for (int top = 0; top < window.steps; top += Lanes) {
      const T next = item(top + Lanes + lane);
      const int end = min(top + Lanes, window.steps);
      T done = T(0);
#pragma unroll 4
      for (int k = top; k < end; ++k) {
        const int below = (lane - k) & (Lanes - 1);
        const bool is_in_band = unsigned(below - 1) < unsigned(width);
        const T multiplier = by_parts(multipliers[is_in_band ? k * width + below - 1 : 0]);
        const T known = unknown(k, wave, own);
        done = select(below == 0, known, done);
        own = select(is_in_band, multiply_add(-multiplier, known, own),
                     select(below == 0, next, own));
      }
      if (top + lane < end)
        window.items[top + lane] = by_parts(done);
    }
    if (const int i = window.steps + ((lane - window.steps) & (Lanes - 1)); i < size)
      window.items[i] = by_parts(own);
  }
};

// For a lower triangle whose band is narrower than a wave.
template <class T> struct BandSubstitution : SweepOfVector<T, Divisor<T>> {
  constexpr Int steps() const { return this->b.rows; }
  __device__ T *address(int problem, Offset item, int /*e*/) const {
    return item < this->b.rows ? &this->b(item, problem) : nullptr;
  }

  template <Gpu On> __device__ int apply(const Window<T> &window, auto & /*memo*/) const {
    constexpr int lanes = traits_of(On).wave_size;
    const Band<const T> &l = this->l;
    const auto staged = this->stage(
        window, window.first, [&](Int k) { return l.unit ? T(1) : by_parts(l.matrix(k, k)); },
        [&](T diagonal) { return Divisor<T>::of(l.matrix.as_read(diagonal)); });
    if (target::block_rank() < lanes)
      this->template substitute<lanes>(
          window, staged.multipliers, [&](int k, const Wave &wave, const T &own) {
            // A complex product with 1 would turn an infinity into NaN.
            return wave.read_lane(select(is_complex<T> && l.unit, own, staged.extras[k](own)),
                                  k & (lanes - 1));
          });
    target::block_barrier();
    return window.steps;
  }
};

} // namespace mgpu::banded_impl

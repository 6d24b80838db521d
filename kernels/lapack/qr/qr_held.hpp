// Householder QR by a wave or team, of a matrix whose columns fit the registers of a wave.
#pragma once

#include "kernels/numerics/reflector.hpp"

namespace mgpu::qr_impl {

// Blue's three sums are needed only where the plain one is near an end of the range.
template <class T, int PerLane>
__device__ SumOfSquares<Real<T>> squares_from(HeldColumn<T, PerLane> &column, int first,
                                              bool is_wanted) {
  using R = Real<T>;
  constexpr R bound = BlueThresholds<R>::bound * BlueThresholds<R>::bound;
  R plain = 0;
  column.for_each(first, [&](int, const T &x) { plain += real_part(conjugate(x) * x); });
  plain = column.sum(plain);
  if (target::vote_all(!is_wanted || (1 / bound <= plain && plain <= bound)))
    return {0, plain, 0};
  SumOfSquares<R> squares;
  column.for_each(first, [&](int, const T &x) { squares = squares.with(x); });
  return column.sum(squares);
}

template <class T> struct BetaAndTau {
  T beta, tau;
};

// larfg on a held column, from row k on. Where it is wanted, it leaves tau and v there.
template <class T, int PerLane>
__device__ BetaAndTau<T> generate_held(HeldColumn<T, PerLane> &column, int k, bool is_wanted) {
  T first = T(0);
  column.for_each(k, [&](int i, const T &x) { first = select(i == k, x, first); });
  first = column.sum(first);
  const auto tail = squares_from(column, k + 1, is_wanted);
  const bool is_needed = Householder<T>::is_needed(first, tail);
  const Householder<T> householder(first, tail);
  const T tau = select(is_needed, householder.tau, T(0));
  if (is_wanted)
    column.for_each(
        k, [&](int i, T &x) { x = select(i == k, tau, select(is_needed, householder(x), x)); });
  return {select(is_needed, householder.beta, first), by_parts(tau)};
}

// Factors a's first `count` columns, and applies their reflectors to the others and to b. Lane k of
// each full wave gets tau k. There is no workspace, so a tau passes through the place of its beta.
template <int PerLane, ThreadGroup Group, class T>
__device__ T factor_block(const Group &group, Matrix<T> a, Matrix<T> b, int count) {
  const FullWaves waves(group);
  bound_registers<T>(group, a.rows);
  const Wave wave = waves.wave();
  HeldColumn<T, PerLane> column(waves, a.rows);
  const Offset cols = Offset(a.cols) + b.cols;
  T own_tau = T(0);
#pragma nounroll
  for (Offset first = 0; first < cols; first += column.columns()) {
    const Offset j = first + column.place();
    const bool exists = waves.has_caller() && j < cols;
    const Vector<T> x =
        !exists || j < a.cols ? a.column(exists ? Int(j) : 0) : b.column(Int(j - a.cols));
    const int rows = exists ? int(a.rows) : 0;
    T beta = T(0);
    column.load(x, rows);
    const int end = int(min<Offset>(count, first + column.columns()));
#pragma nounroll
    for (int k = 0; k < end; ++k) {
      if (k >= first) {
        if (column.wave_has(k - first, k + 1 - first)) {
          beta = select(j == k, generate_held(column, k, j == k).beta, beta);
          if (j == k)
            column.store(x, rows);
        }
        group.sync();
        own_tau = select(wave.rank() == k, by_parts(a(k, k)), own_tau);
      }
      if (column.wave_has(k + 1 - first, cols - first))
        column.reflect(a.column(k), k, conjugate(wave.read_lane(own_tau, k)), j > k);
    }
    if (first < count)
      group.sync();
    if (j >= count)
      column.store(x, rows);
    else if (exists && column.is_first_lane())
      x[j] = by_parts(beta);
  }
  return own_tau;
}

// a = Q R and b = adjoint(Q) b, or false if the group cannot hold a column. The taus may be empty.
template <int PerLane = HeldColumn<float>::per_lane, ThreadGroup Group, class T>
__device__ bool try_factor_held(const Group &group, Matrix<T> a, Matrix<T> b, Vector<T> taus) {
  if constexpr (GroupOfLanes<Group>)
    if (HeldColumn<T, PerLane>::fits(FullWaves(group), a.rows)) {
      const Int steps = min(a.rows, a.cols);
#pragma nounroll
      for (Int first = 0; first < steps; first += reflectors_at_once) {
        const Int count = min(reflectors_at_once, steps - first), rows = a.rows - first;
        const T tau = factor_block<PerLane>(group, a.block(first, first, rows, a.cols - first),
                                            b.block(first, 0, rows, b.cols), int(count));
        if (group.rank() < count && taus.size > 0)
          taus.set_value(first + group.rank(), tau);
        group.sync();
      }
      return true;
    }
  return false;
}

// Applies the reflectors to c in turn, from the first or from the last.
template <ThreadGroup Group, class T>
__device__ void reflect_held(const Group &group, Matrix<const T> reflectors, Vector<const T> taus,
                             bool is_forward, Matrix<T> c) {
  bound_registers<T>(group, c.rows);
#pragma nounroll
  for (Int done = 0; done < taus.size; done += reflectors_at_once) {
    const Int count = min(reflectors_at_once, taus.size - done);
    const Int first = is_forward ? done : taus.size - done - count;
    update_held_columns(
        FullWaves(group), c.block(first, 0, c.rows - first, c.cols), [&](HeldColumn<T> &column) {
#pragma nounroll
          for (int step = 0; step < count; ++step) {
            const int k = is_forward ? step : int(count) - 1 - step;
            column.reflect(reflectors.column(first + k).from(first), k, taus.value(first + k));
          }
        });
    group.sync();
  }
}

} // namespace mgpu::qr_impl

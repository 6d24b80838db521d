// Tridiagonal systems on a whole GPU, as recurrences that run in parallel.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/lapack/tridiagonal/recurrence.hpp"
#include "kernels/lapack/tridiagonal/tridiagonal_group.hpp"
#include "kernels/numerics/divisor.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace tridiagonal_impl {

template <class T>
__device__ void note_pivot(RecurrenceState<T> &state, Real<T> pivot, Real<T> size) {
  if (!(pivot > state.least_pivot * size))
    state.least_pivot = pivot > 0 ? pivot / size : 0;
}

// The state is the row that waits for its pivot. Row swaps only scale it, so the pivots of an
// elimination without them predict it: those are ratios of successive minors.
template <class T> struct LuRecurrence {
  static constexpr bool is_factorisation = true;
  using State = RecurrenceState<T>;
  struct Inputs {
    T under, diagonal, beyond, above;
  };
  Gttrf<T> op;
  Int steps, cols = 1;

  __device__ State start(Int /*col*/) const { return start_at(0); }
  __device__ State start_at(Int k) const {
    return {by_parts(op.a.diagonal[k]), k < steps ? by_parts(op.a.above[k]) : T(0)};
  }
  __device__ Inputs load(Int /*col*/, Int k) const {
    return {by_parts(op.a.below[k]), by_parts(op.a.diagonal[k + 1]),
            k + 1 < steps ? by_parts(op.a.above[k + 1]) : T(0), by_parts(op.a.above[k])};
  }
  __device__ void step(State &state, const Inputs &next, Int /*col*/, Int k, bool stores) const {
    const EliminationStep<T> row =
        eliminate_row(state.a, state.b, next.under, next.diagonal, next.beyond);
    state.size_of_a = abs1(state.a) + abs1(row.multiplier * row.next);
    state.size_of_b = abs1(state.b);
    if (!stores)
      state.gain =
          select(row.is_swapped, T(0), state.gain * divide(row.multiplier * row.next, row.pivot));
    state.info = state.info == 0 && row.pivot == T(0) ? k + 1 : state.info;
    note_pivot(state, abs1(state.a), state.size_of_a);
    if (stores)
      store_row(op, k, row);
  }
  __device__ void finish(State &state, Int /*col*/, bool stores) const {
    state.info = state.info == 0 && state.a == T(0) ? steps + 1 : state.info;
    if (stores)
      store_row(op, steps, EliminationStep<T>{state.a, {}, {}, {}, false});
  }
  __device__ MoebiusMap<T> map_of(const Inputs &next) const {
    return {{{next.diagonal, -next.under * next.above}, {T(1), T(0)}}};
  }
  __device__ State predict(const MoebiusMap<T> &map, const State &first, Int k) const {
    return {divide(map.row(0, first.a), map.row(1, first.a)), by_parts(op.a.above[k])};
  }
};

// The state is the pivot.
template <class T> struct LdlRecurrence {
  static constexpr bool is_factorisation = true;
  using R = Real<T>;
  using State = RecurrenceState<R>;
  struct Inputs {
    T under;
    R diagonal;
  };
  Pttrf<T> op;
  Int steps, cols = 1;

  __device__ State start(Int /*col*/) const { return start_at(0); }
  __device__ State start_at(Int k) const { return {op.diagonal[k], 0}; }
  __device__ Inputs load(Int /*col*/, Int k) const {
    return {by_parts(op.below[k]), op.diagonal[k + 1]};
  }
  __device__ void step(State &state, const Inputs &next, Int /*col*/, Int k, bool stores) const {
    take_pivot(state, k, stores);
    if (state.info != 0)
      return;
    const T multiplier = over(next.under, state.a);
    state.a = next.diagonal - real_part(multiplier * conjugate(next.under));
    state.size_of_a = abs1(next.diagonal);
    state.gain *= real_part(multiplier * conjugate(multiplier));
    note_pivot(state, state.a, state.size_of_a);
    if (stores)
      op.below[k] = by_parts(multiplier);
  }
  __device__ void finish(State &state, Int /*col*/, bool stores) const {
    take_pivot(state, steps, stores);
  }
  __device__ MoebiusMap<R> map_of(const Inputs &next) const {
    return {{{next.diagonal, -real_part(next.under * conjugate(next.under))}, {1, 0}}};
  }
  __device__ State predict(const MoebiusMap<R> &map, const State &first, Int /*k*/) const {
    return {map.row(0, first.a) / map.row(1, first.a), 0};
  }

private:
  __device__ void take_pivot(State &state, Int k, bool stores) const {
    if (stores && state.info == 0)
      op.diagonal[k] = state.a;
    state.info = state.info == 0 && !(state.a > 0) ? k + 1 : state.info;
  }
};

// What the solves share: they are affine in their state, and have no info.
template <class T> struct AffineRecurrence {
  static constexpr bool is_factorisation = false;
  using State = RecurrenceState<T>;
  Matrix<T> x; // with its rows in the order of the steps
  Int steps, cols;

  __device__ State predict(const FirstOrderMap<T> &map, const State &first, Int /*k*/) const {
    return {map.row(0, first.a), T(0)};
  }
  __device__ State predict(const SecondOrderMap<T> &map, const State &first, Int /*k*/) const {
    return {map.row(0, first.a, first.b), map.row(1, first.a, first.b)};
  }
};

// What forward substitutions share. The state starts with the last unknown.
template <class T> struct ForwardRecurrence : AffineRecurrence<T> {
  using State = RecurrenceState<T>;

  __device__ State start(Int /*col*/) const { return {T(0), T(0)}; }
  __device__ void finish(State &state, Int col, bool stores) const {
    store_before(state, col, this->steps, stores);
  }

protected:
  __device__ void store_before(const State &state, Int col, Int k, bool stores) const {
    if (stores && k > 0)
      this->x(k - 1, col) = by_parts(state.a);
  }
};

// With a unit bidiagonal matrix. Any `weights` first divide the right-hand side.
template <class T> struct BidiagonalRecurrence : ForwardRecurrence<T> {
  using State = RecurrenceState<T>;
  struct Inputs {
    T given, below;
    Real<T> weight;
  };
  Vector<const T> below;
  Vector<const Real<T>> weights;

  __device__ Inputs load(Int col, Int k) const {
    return {by_parts(this->x(k, col)), k > 0 ? by_parts(below[k - 1]) : T(0),
            weights.empty() ? 1 : weights[k]};
  }
  __device__ void step(State &state, const Inputs &next, Int col, Int k, bool stores) const {
    const FirstOrderMap<T> map = map_of(next);
    this->store_before(state, col, k, stores);
    state = {map.row(0, state.a), T(0), abs1(map.offset()) + abs1(next.below) * abs1(state.a), 0,
             map.m[0][0] * state.gain};
  }
  __device__ FirstOrderMap<T> map_of(const Inputs &next) const {
    return FirstOrderMap<T>::affine(-select(below.conjugated, conjugate(next.below), next.below),
                                    weights.empty() ? by_parts(next.given)
                                                    : over(next.given, next.weight));
  }
};

// With a diagonal and two subdiagonals. The state is the last two unknowns.
template <class T> struct SubstitutionRecurrence : ForwardRecurrence<T> {
  using State = RecurrenceState<T>;
  struct Inputs {
    T given, near, far, diagonal;
  };
  Vector<const T> diagonal, near, far;

  __device__ Inputs load(Int col, Int k) const {
    return {by_parts(this->x(k, col)), k > 0 ? by_parts(near[k - 1]) : T(0),
            k > 1 ? by_parts(far[k - 2]) : T(0), by_parts(diagonal[k])};
  }
  __device__ void step(State &state, const Inputs &next, Int col, Int k, bool stores) const {
    const auto divisor = Divisor<T>::of(as_read(next.diagonal));
    const T sum = multiply_add(-as_read(next.far), state.b,
                               multiply_add(-as_read(next.near), state.a, next.given));
    const Real<T> size =
        abs1(next.given) + abs1(next.near) * abs1(state.a) + abs1(next.far) * abs1(state.b);
    if (state.room_for_b < 0)
      state.room_for_b = next.far == T(0) ? Limits<Real<T>>::largest : size / abs1(next.far);
    this->store_before(state, col, k, stores);
    state = {divisor(sum),
             state.a,
             size * divisor.scale * abs1(divisor.reciprocal),
             state.size_of_a,
             divisor(select(next.far == T(0), -as_read(next.near) * state.gain, T(0))),
             state.room_for_b};
  }
  __device__ SecondOrderMap<T> map_of(const Inputs &next) const {
    const auto divisor = Divisor<T>::of(as_read(next.diagonal));
    return {{{divisor(-as_read(next.near)), divisor(-as_read(next.far)), divisor(next.given)},
             {T(1), T(0), T(0)}}};
  }

private:
  __device__ T as_read(T element) const {
    return select(near.conjugated, conjugate(element), element);
  }
};

// Applies gttrf's swaps and multipliers, or from the far end their transposes. The state is the
// element that the next step may still change.
template <class T> struct EliminationRecurrence : AffineRecurrence<T> {
  using State = RecurrenceState<T>;
  struct Inputs {
    T given, multiplier;
    Int pivot, unswapped;
  };
  Vector<const T> multipliers;
  const Int *pivots;
  bool is_transposed;

  __device__ State start(Int col) const { return {by_parts(this->x(0, col)), T(0)}; }
  __device__ Inputs load(Int col, Int k) const {
    const Int row = is_transposed ? this->steps - 1 - k : k;
    return {by_parts(this->x(k + 1, col)), by_parts(multipliers[row]), pivots[row], row + 1};
  }
  __device__ void step(State &state, const Inputs &next, Int col, Int k, bool stores) const {
    const bool swaps = next.pivot != next.unswapped;
    T done = by_parts(state.a), other = by_parts(next.given);
    swap_if(swaps && !is_transposed, done, other);
    const Real<T> size = abs1(other) + abs1(next.multiplier) * abs1(done);
    other = multiply_add(-multiplier_of(next), done, other);
    swap_if(swaps && is_transposed, done, other);
    state = {other, T(0), swaps ? max(size, state.size_of_a) : size, 0,
             select(swaps, state.gain, -multiplier_of(next) * state.gain)};
    if (stores)
      this->x(k, col) = by_parts(done);
  }
  __device__ void finish(State &state, Int col, bool stores) const {
    if (stores)
      this->x(this->steps, col) = by_parts(state.a);
  }
  __device__ FirstOrderMap<T> map_of(const Inputs &next) const {
    const bool swaps = next.pivot != next.unswapped;
    const T added = select(is_transposed, T(0), -multiplier_of(next) * next.given);
    return {{{select(swaps, T(1), -multiplier_of(next)), select(swaps, added, next.given)}}};
  }

private:
  __device__ T multiplier_of(const Inputs &next) const {
    return select(multipliers.conjugated, conjugate(next.multiplier), next.multiplier);
  }
};

// The threads of a wave read long columns far apart. So a few columns at a time are solved in a
// copy that lies by rows. Returns false if that does not repay the copies.
template <template <class> class Solve, class T>
bool try_by_rows(Queue &queue, const Solve<T> &op, Int *info) {
  const Int n = op.b.rows, fitting = queue.cached_elements<T>() / 2 * 3 / n;
  const Int width = op.b.cols <= fitting ? op.b.cols : fitting / 4 * 4;
  if (op.b.row_stride != 1 || width < 2 || n < 128 * queue.processors)
    return false;
  const Workspace<T> memory(queue, Offset(n) * width, Contents::any);
  for (Int first = 0; first < op.b.cols; first += width) {
    const Matrix<T> given = op.b.block(0, first, n, min(width, op.b.cols - first));
    Solve<T> part = op;
    part.b = {memory.data(), n, given.cols, given.cols, 1};
    enqueue(queue, Lacpy<T>{whole(given), part.b});
    plan(queue, part, info);
    enqueue(queue, Lacpy<T>{whole(part.b), given});
  }
  return true;
}

} // namespace tridiagonal_impl

template <class T> void plan(Queue &queue, const Gttrf<T> &op, Int *info) {
  if (queue.reference || op.a.order == 0)
    launch_as_grid(queue, op, info);
  else
    tridiagonal_impl::launch_recurrence<T>(
        queue, tridiagonal_impl::LuRecurrence<T>{op, op.a.order - 1}, info);
}

template <class T> void plan(Queue &queue, const Gttrs<T> &op, Int *info) {
  using namespace tridiagonal_impl;
  if (queue.reference || op.b.empty())
    return launch_as_grid(queue, op, info);
  if (try_by_rows(queue, op, info))
    return;
  const Int n = op.b.rows;
  const bool is_transposed = op.transpose != Transpose::none;
  const auto view = [&](const T *data, Int size) {
    return Vector<const T>{data, max<Int>(size, 0), 1, op.transpose == Transpose::conjugate};
  };
  const auto of_u = [&](const T *data, Int size) {
    return is_transposed ? view(data, size) : view(data, size).reversed();
  };
  const EliminationRecurrence<T> lower{
      {is_transposed ? op.b.upside_down() : op.b, n - 1, op.b.cols},
      view(op.lu.below, n - 1),
      op.pivots,
      is_transposed};
  const SubstitutionRecurrence<T> upper{{{is_transposed ? op.b : op.b.upside_down(), n, op.b.cols}},
                                        of_u(op.lu.diagonal, n),
                                        of_u(op.lu.above, n - 1),
                                        of_u(op.second_above, n - 2)};
  if (!is_transposed)
    launch_recurrence<T>(queue, lower, info);
  launch_recurrence<T>(queue, upper, info);
  if (is_transposed)
    launch_recurrence<T>(queue, lower, info);
}

template <class T> void plan(Queue &queue, const Gtsv<T> &op, Int *info) {
  const Int n = op.a.order;
  if (queue.reference || n < 3)
    return launch_as_grid(queue, op, info);
  const Workspace<T> second_above(queue, n - 2, Contents::any);
  const Workspace<Int> pivots(queue, n, Contents::any);
  const Int *const outer_condition = queue.skip_if;
  StepsOfQueue then{queue, info};
  then(Gttrf<T>{op.a, second_above.data(), pivots.data()});
  then(Gttrs<T>{Transpose::none, op.a, second_above.data(), pivots.data(), op.b});
  queue.skip_if = outer_condition;
  enqueue(queue, Lacpy<T>{{{second_above.data(), n - 2, 1, 1, 0}}, {op.a.below, n - 2, 1, 1, 0}});
}

template <class T> void plan(Queue &queue, const Pttrf<T> &op, Int *info) {
  if (queue.reference || op.diagonal.empty())
    launch_as_grid(queue, op, info);
  else
    tridiagonal_impl::launch_recurrence<Real<T>>(
        queue, tridiagonal_impl::LdlRecurrence<T>{op, op.diagonal.size - 1}, info);
}

template <class T> void plan(Queue &queue, const Pttrs<T> &op, Int *info) {
  using namespace tridiagonal_impl;
  if (queue.reference || op.b.empty())
    return launch_as_grid(queue, op, info);
  if (try_by_rows(queue, op, info))
    return;
  const Int n = op.b.rows;
  launch_recurrence<T>(queue, BidiagonalRecurrence<T>{{{op.b, n, op.b.cols}}, op.below, {}}, info);
  launch_recurrence<T>(queue,
                       BidiagonalRecurrence<T>{{{op.b.upside_down(), n, op.b.cols}},
                                               op.below.conjugates().reversed(),
                                               op.diagonal.reversed()},
                       info);
}

MGPU_KERNEL(lu, tridiagonal_impl::RecurrenceKernel<Scalar, tridiagonal_impl::LuRecurrence<Scalar>>)
MGPU_KERNEL(
    ldl, tridiagonal_impl::RecurrenceKernel<Real<Scalar>, tridiagonal_impl::LdlRecurrence<Scalar>>)
MGPU_KERNEL(
    substitution,
    tridiagonal_impl::RecurrenceKernel<Scalar, tridiagonal_impl::SubstitutionRecurrence<Scalar>>)
MGPU_KERNEL(
    bidiagonal,
    tridiagonal_impl::RecurrenceKernel<Scalar, tridiagonal_impl::BidiagonalRecurrence<Scalar>>)
MGPU_KERNEL(
    elimination,
    tridiagonal_impl::RecurrenceKernel<Scalar, tridiagonal_impl::EliminationRecurrence<Scalar>>)
MGPU_KERNEL(gttrf_reference, GridKernel<Gttrf<Scalar>>)
MGPU_KERNEL(gttrs_reference, GridKernel<Gttrs<Scalar>>)
MGPU_KERNEL(gtsv_reference, GridKernel<Gtsv<Scalar>>)
MGPU_KERNEL(pttrf_reference, GridKernel<Pttrf<Scalar>>)
MGPU_KERNEL(pttrs_reference, GridKernel<Pttrs<Scalar>>)

} // namespace mgpu

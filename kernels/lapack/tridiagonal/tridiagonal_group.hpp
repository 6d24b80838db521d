#pragma once

#include "kernels/groups/loops.hpp"
#include "kernels/lapack/tridiagonal/in_turn.hpp"
#include "kernels/lapack/tridiagonal/tridiagonal.hpp"

namespace mgpu {
namespace tridiagonal_impl {

// Step k of the elimination: row k of U, and the swap and the multiplier that act on row k + 1.
template <class T> struct EliminationStep {
  T pivot, next, second, multiplier;
  bool is_swapped;

  __device__ void apply(Vector<T> x, Int k) const {
    T top = by_parts(x[k]), bottom = by_parts(x[k + 1]);
    swap_if(is_swapped, top, bottom);
    x[k] = by_parts(top);
    x[k + 1] = multiply_add(-multiplier, top, bottom);
  }
};

struct FullQuotient {
  template <class T> __device__ T operator()(T a, T b) const { return divide(a, b); }
};

// One step on the row (first, second) and the row under it, which leaves the next such row. The
// pivot test is gttrf's own, which treats NaN differently from argmax.
template <class T, class Quotient = FullQuotient>
MGPU_EARLY_INLINE __device__ EliminationStep<T>
eliminate_row(T &first, T &second, T under, T diagonal, T beyond, Quotient quotient = {}) {
  T pivot = by_parts(first), next = by_parts(second), third = T(0);
  const bool swaps = !(abs1(pivot) >= abs1(under));
  swap_if(swaps, pivot, under);
  swap_if(swaps, next, diagonal);
  swap_if(swaps, third, beyond);
  const T multiplier = select(pivot == T(0), under, quotient(under, pivot));
  first = multiply_add(-multiplier, next, diagonal);
  second = select(swaps, -multiplier * third, beyond);
  return {pivot, next, third, multiplier, swaps};
}

template <class T> struct EliminatedRow : EliminationStep<T> {
  T given;          // its element of the right-hand side
  Int earlier_info; // of the rows above it
};

// Gaussian elimination, also in x unless that is empty. It returns the first zero pivot.
// store(k, row) may overwrite element k of x and of each diagonal.
template <ThreadGroup Lanes, class T, class Store>
__device__ Int eliminate(const Lanes &lanes, Tridiagonal<T> a, Vector<T> x, Store store) {
  struct Inputs {
    T under, diagonal, beyond, given;
  };
  const Int n = a.order;
  const auto given = [&](Int k) { return x.empty() ? T(0) : by_parts(x[k]); };
  T first = by_parts(a.diagonal[0]), second = n > 1 ? by_parts(a.above[0]) : T(0), top = given(0);
  Int info = 0;
  run_in_turn(
      lanes, n - 1,
      [&](Int k) {
        return Inputs{by_parts(a.below[k]), by_parts(a.diagonal[k + 1]),
                      k + 2 < n ? by_parts(a.above[k + 1]) : T(0), given(k + 1)};
      },
      [&](Int k, Inputs next) {
        EliminatedRow<T> row{eliminate_row(first, second, next.under, next.diagonal, next.beyond),
                             by_parts(top), info};
        swap_if(row.is_swapped, row.given, next.given);
        top = multiply_add(-row.multiplier, row.given, next.given);
        info = info == 0 && row.pivot == T(0) ? k + 1 : info;
        return row;
      },
      store);
  if (lanes.rank() == 0)
    store(n - 1, EliminatedRow<T>{{first, {}, {}, {}, false}, top, info});
  lanes.sync();
  return info == 0 && first == T(0) ? n : info;
}

template <class T>
__device__ void store_row(const Gttrf<T> &op, Int k, const EliminationStep<T> &row) {
  op.pivots[k] = k + (row.is_swapped ? 2 : 1);
  op.a.diagonal[k] = by_parts(row.pivot);
  if (k + 1 < op.a.order) {
    op.a.above[k] = by_parts(row.next);
    op.a.below[k] = by_parts(row.multiplier);
  }
  if (k + 2 < op.a.order)
    op.second_above[k] = by_parts(row.second);
}

template <class T> __device__ auto store_in(Vector<T> x) {
  return [x](Int k, T value) { x[k] = by_parts(value); };
}

// Forward substitution with a diagonal and two subdiagonals, `near` and `far`. Reversed views make
// it a back substitution.
template <ThreadGroup Lanes, class T>
__device__ void substitute(const Lanes &lanes, Vector<const T> diagonal, Vector<const T> near,
                           Vector<const T> far, Vector<T> x) {
  struct Inputs {
    T given, near, far, diagonal;
  };
  T previous = T(0), older = T(0);
  run_in_turn(
      lanes, x.size,
      [&](Int i) {
        return Inputs{by_parts(x[i]), i > 0 ? near.value(i - 1) : T(0),
                      i > 1 ? far.value(i - 2) : T(0), diagonal.value(i)};
      },
      [&](Int /*i*/, const Inputs &row) {
        const T sum = multiply_add(-row.far, older, multiply_add(-row.near, previous, row.given));
        older = by_parts(previous);
        previous = divide(sum, row.diagonal);
        return by_parts(previous);
      },
      store_in(x));
}

template <ThreadGroup Lanes, class T>
__device__ void solve_upper(const Lanes &lanes, Transpose transpose, Tridiagonal<const T> u,
                            const T *second_above, Vector<T> x) {
  const auto in_order = [&](const T *data, Int size) {
    const Vector<const T> view{data, size, 1, transpose == Transpose::conjugate};
    return transpose == Transpose::none ? view.reversed() : view;
  };
  substitute(lanes, in_order(u.diagonal, x.size), in_order(u.above, x.size - 1),
             in_order(second_above, x.size - 2), transpose == Transpose::none ? x.reversed() : x);
}

// Applies gttrf's swaps and multipliers, or from the far end their transposes.
template <ThreadGroup Lanes, class T>
__device__ void solve_lower(const Lanes &lanes, const Gttrs<T> &op, Vector<T> column) {
  struct Inputs {
    T given, multiplier;
    Real<T> swaps;
  };
  const bool is_transposed = op.transpose != Transpose::none;
  const Int steps = column.size - 1;
  const Vector<const T> multipliers{op.lu.below, steps, 1, op.transpose == Transpose::conjugate};
  const Vector<T> x = is_transposed ? column.reversed() : column;
  T open = by_parts(x[0]); // the element that the next step may still change
  run_in_turn(
      lanes, steps,
      [&](Int k) {
        const Int row = is_transposed ? steps - 1 - k : k;
        return Inputs{by_parts(x[k + 1]), multipliers.value(row),
                      Real<T>(op.pivots[row] != row + 1)};
      },
      [&](Int /*k*/, const Inputs &next) {
        T done = by_parts(open);
        open = by_parts(next.given);
        swap_if(next.swaps != 0 && !is_transposed, done, open);
        open = multiply_add(-next.multiplier, done, open);
        swap_if(next.swaps != 0 && is_transposed, done, open);
        return done;
      },
      store_in(x));
  if (lanes.rank() == 0)
    x[steps] = by_parts(open);
  lanes.sync();
}

// Forward substitution with a unit bidiagonal matrix, for the right-hand side given(i).
template <ThreadGroup Lanes, class T, class Given>
__device__ void solve_bidiagonal(const Lanes &lanes, Vector<const T> below, Vector<T> x,
                                 Given given) {
  struct Inputs {
    T given, below;
  };
  T last = T(0);
  run_in_turn(
      lanes, x.size, [&](Int i) { return Inputs{given(i), i > 0 ? below.value(i - 1) : T(0)}; },
      [&](Int /*i*/, const Inputs &row) {
        last = multiply_add(-row.below, last, row.given);
        return by_parts(last);
      },
      store_in(x));
}

// Calls solve(lanes, x) for each column. A wave takes one in a quarter of a thread's time.
template <ThreadGroup Group, class T, class Solve>
__device__ void for_each_column(const Group &group, Matrix<T> b, Solve solve) {
  const bool by_waves = b.cols <= 4 * divide_up(group.size(), target::wave_size());
  for_each_line(group, b.cols, by_waves,
                [&](const auto &lanes, Int j) { solve(lanes, b.column(j)); });
}

} // namespace tridiagonal_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gttrf<T> &op) {
  if (op.a.order == 0)
    return 0;
  return tridiagonal_impl::on_first_wave(group, [&](const auto &lanes) {
    return tridiagonal_impl::eliminate(
        lanes, op.a, Vector<T>{},
        [&](Int k, const tridiagonal_impl::EliminationStep<T> &row) { store_row(op, k, row); });
  });
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gttrs<T> &op) {
  if (op.b.rows > 0)
    tridiagonal_impl::for_each_column(group, op.b, [&](const auto &lanes, Vector<T> x) {
      if (op.transpose == Transpose::none)
        tridiagonal_impl::solve_lower(lanes, op, x);
      tridiagonal_impl::solve_upper(lanes, op.transpose, op.lu, op.second_above, x);
      if (op.transpose != Transpose::none)
        tridiagonal_impl::solve_lower(lanes, op, x);
    });
  return 0;
}

// In a group, each column of b repeats the elimination of a. The first column comes last, since it
// also overwrites a with U.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gtsv<T> &op) {
  using Row = tridiagonal_impl::EliminatedRow<T>;
  const Int n = op.a.order;
  if (n == 0)
    return 0;
  const Matrix<T> others = op.b.block(0, 1, n, max<Int>(0, op.b.cols - 1));
  if (!is_thread<Group> && !others.empty())
    tridiagonal_impl::for_each_column(group, others, [&](const auto &lanes, Vector<T> x) {
      tridiagonal_impl::eliminate(lanes, op.a, x, [&](Int k, const Row &row) {
        if (row.earlier_info == 0)
          x[k] = by_parts(row.given);
      });
    });
  const Vector<T> first = op.b.column(0).part(0, op.b.cols > 0 ? n : 0);
  const Int info = tridiagonal_impl::on_first_wave(group, [&](const auto &lanes) {
    return tridiagonal_impl::eliminate(lanes, op.a, first, [&](Int k, const Row &row) {
      if (row.earlier_info != 0)
        return;
      op.a.diagonal[k] = by_parts(row.pivot);
      if (k + 1 < n)
        op.a.above[k] = by_parts(row.next);
      if (k + 2 < n)
        op.a.below[k] = by_parts(row.second);
      if (!first.empty())
        first[k] = by_parts(row.given);
      if (is_thread<Group> && k + 1 < n && row.pivot != T(0))
        for (Int j = 0; j < others.cols; ++j)
          row.apply(others.column(j), k);
    });
  });
  if (info == 0)
    tridiagonal_impl::for_each_column(group, op.b, [&](const auto &lanes, Vector<T> x) {
      tridiagonal_impl::solve_upper(lanes, Transpose::none, Tridiagonal<const T>(op.a),
                                    static_cast<const T *>(op.a.below), x);
    });
  return info;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Pttrf<T> &op) {
  struct Row {
    T below;
    Real<T> diagonal;
  };
  struct FactoredRow : Row {
    bool is_reached;
  };
  if (op.diagonal.empty())
    return 0;
  return tridiagonal_impl::on_first_wave(group, [&](const auto &lanes) {
    Real<T> pivot = op.diagonal[0];
    Int info = pivot > 0 ? 0 : 1;
    tridiagonal_impl::run_in_turn(
        lanes, op.diagonal.size - 1,
        [&](Int k) { return Row{by_parts(op.below[k]), op.diagonal[k + 1]}; },
        [&](Int k, const Row &next) {
          const bool is_reached = info == 0;
          const T multiplier = over(next.below, pivot);
          pivot = next.diagonal - real_part(multiplier * conjugate(next.below));
          info = is_reached && !(pivot > 0) ? k + 2 : info;
          return FactoredRow{{multiplier, pivot}, is_reached};
        },
        [&](Int k, const FactoredRow &row) {
          if (row.is_reached)
            op.below[k] = by_parts(row.below), op.diagonal[k + 1] = row.diagonal;
        });
    return info;
  });
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Pttrs<T> &op) {
  if (op.b.rows > 0)
    tridiagonal_impl::for_each_column(group, op.b, [&](const auto &lanes, Vector<T> x) {
      const Vector<T> upwards = x.reversed();
      tridiagonal_impl::solve_bidiagonal(lanes, op.below, x, [&](Int i) { return by_parts(x[i]); });
      tridiagonal_impl::solve_bidiagonal(
          lanes, op.below.conjugates().reversed(), upwards,
          [&](Int i) { return over(upwards[i], op.diagonal[x.size - 1 - i]); });
    });
  return 0;
}

} // namespace mgpu

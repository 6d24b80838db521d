// gelsd by a group, with no workspace. One-sided Jacobi rotates the equations until they are
// orthogonal. Their norms are then the singular values, and those that count have full rank.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/jacobi/rotation.hpp"
#include "kernels/lapack/qr/qr_group.hpp"
#include "kernels/lapack/svd/gelsd.hpp"

namespace mgpu {
namespace svd_impl {

// Returns whether it converged.
template <ThreadGroup Group, class T>
__device__ bool orthogonalise_rows(const Group &group, Matrix<T> a, Matrix<T> b) {
  using namespace jacobi_impl;
  const auto players = int(even(a.rows));
  const bool by_waves = prefers_wave_per_line(group, players / 2, a.cols, a.col_stride);
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    int has_rotated = 0;
    for (int round = 0; round < players - 1; ++round)
      for_each_line(group, players / 2, by_waves, [&](const auto &part, Int pair) {
        const Pairing rows(players, round, int(pair));
        if (rows.high == a.rows)
          return;
        const auto add = [&](Gram<T> sum, Offset j) {
          return sum.with(a(rows.low, j), a(rows.high, j));
        };
        const Gram<T> gram = fold(part, 0, a.cols, Gram<T>{}, add, plus);
        if (gram.is_orthogonal(a.cols))
          return;
        has_rotated = 1;
        const JacobiRotation<T> rotation = gram.rotation();
        for_each_index(part, 0, a.cols,
                       [&](Offset j) { rotation.apply(a(rows.low, j), a(rows.high, j)); });
        for_each_index(part, 0, b.cols,
                       [&](Offset j) { rotation.apply(b(rows.low, j), b(rows.high, j)); });
      });
    if (group.reduce(has_rotated, larger) == 0)
      return true;
  }
  return false;
}

// Sorts the equations by their norms, and divides those that count by them. Returns their number.
template <ThreadGroup Group, class T>
__device__ Int normalise_equations(const Group &group, const Gelsd<T> &op) {
  const Vector<Real<T>> values = op.values;
  for_each_index(group, 0, values.size, [&](Offset i) {
    values[i] = sum_of_squares<Thread, T>(Thread{}, op.a.row(i)).root();
  });
  group.sync();
  Int rank = 0;
  for (Int k = 0; k < values.size; ++k) {
    const auto best = argmax(group, values, k);
    const bool counts = op.counts(best.magnitude, k == 0 ? best.magnitude : values[0]);
    const auto move = [&](Matrix<T> rows) {
      for_each_index(group, 0, rows.cols, [&](Offset j) {
        swap(rows(k, j), rows(best.index, j));
        rows(k, j) = select(counts, over(rows(k, j), best.magnitude), rows(k, j));
      });
    };
    move(op.a);
    move(op.b);
    if (group.rank() == 0)
      swap(values[k], values[best.index]);
    group.sync();
    rank += counts ? 1 : 0;
  }
  return rank;
}

} // namespace svd_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gelsd<T> &op) {
  using R = Real<T>;
  const Matrix<T> a = op.a, given = op.b.block(0, 0, a.rows, op.b.cols);
  const Int n = a.cols, count = op.values.size;
  *op.rank = 0;
  if (a.empty())
    return 0;
  const R size = largest_part(group, whole(a), a),
          size_of_b = largest_part(group, whole(given), given);
  if (!is_finite(size) || !is_finite(size_of_b)) {
    for_each_index(group, 0, count, [&](Offset i) { op.values[i] = __builtin_nanf(""); });
    group.sync();
    return max(count - 1, 1);
  }
  // The rotations square the elements, so both go near 1. Two factors reach that from anywhere.
  const auto unit_of = [](R largest) {
    const Scale<R> safe = scale_into_range(largest, SafeRange<R>::low);
    return Scale<R>{safe.in, largest == 0 ? 1 : next_power_of_two(largest * safe.in)};
  };
  const Scale<R> of_a = unit_of(size), of_b = unit_of(size_of_b);
  for_each_element(group, whole(a),
                   [&](Offset i, Offset j) { a(i, j) = a(i, j) * of_a.in * (1 / of_a.out); });
  for_each_element(group, whole(given), [&](Offset i, Offset j) {
    given(i, j) = given(i, j) * of_b.in * (1 / of_b.out);
  });
  group.sync();
  for (Int k = 0; k < n && a.rows > n; ++k) {
    qr_impl::annihilate_column(group, a, k)
        .adjoint()
        .apply(group, given.block(k, 0, a.rows - k, given.cols));
    qr_impl::set_to_zero(group, a.block(k + 1, k, n - k - 1, 1));
  }
  if (!svd_impl::orthogonalise_rows(group, a.block(0, 0, count, n), op.b))
    return 1;
  const Int rank = svd_impl::normalise_equations(group, op);
  *op.rank = rank;
  run(group, Gels<T>{false, a.block(0, 0, rank, n), op.b.block(0, 0, n, op.b.cols)});
  group.sync();
  // The quotient of the scales may be out of range, though the solution is not.
  const R root = square_root(of_b.out) / square_root(of_a.out), half = next_power_of_two(root);
  const R rest = of_b.out / half / of_a.out;
  for_each_element(group, whole(op.b), [&](Offset i, Offset j) {
    const T x = by_parts(op.b(i, j));
    op.b(i, j) =
        select(i < n, x * half * (rest * (of_a.in / of_b.in)), x * of_b.out * (1 / of_b.in));
  });
  for_each_index(group, 0, count,
                 [&](Offset i) { op.values[i] = op.values[i] * of_a.out / of_a.in; });
  group.sync();
  return 0;
}

} // namespace mgpu

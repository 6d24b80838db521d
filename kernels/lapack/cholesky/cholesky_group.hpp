// Unblocked Cholesky factorisation, by a thread, wave or team.
#pragma once

#include "kernels/blas/level2/trsv_group.hpp"
#include "kernels/groups/full_waves.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/lapack/cholesky/cholesky.hpp"
#include "kernels/numerics/register_matrix.hpp"
#include "kernels/numerics/register_row.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace cholesky_impl {

// For one thread that holds the whole matrix. After a bad pivot it goes on, but changes nothing.
template <int Order, class T> __device__ Int cholesky_in_registers(Matrix<T> view) {
  constexpr auto is_lower = [](int i, int j) { return i >= j; };
  RegisterMatrix<T, Order, Order> a;
  a.load(view, is_lower);
  Int info = 0;
#pragma unroll
  for (int k = 0; k < Order; ++k) {
    if (k >= view.rows)
      break;
    T column[Order];
#pragma unroll
    for (int i = k; i < Order; ++i) {
      column[i] = by_parts(a.at[i][k]);
#pragma unroll
      for (int p = 0; p < k; ++p)
        column[i] = multiply_add(-a.at[i][p], conjugate(a.at[k][p]), column[i]);
    }
    const Real<T> pivot = real_part(column[k]), root = square_root(pivot), inverse = 1 / root;
    a.at[k][k] = select(info == 0, T(pivot > 0 ? root : pivot), a.at[k][k]);
    info = info == 0 && !(pivot > 0) ? k + 1 : info;
#pragma unroll
    for (int i = k + 1; i < Order; ++i)
      a.at[i][k] = select(info == 0, column[i] * inverse, a.at[i][k]);
  }
  a.store(view, is_lower);
  return info;
}

// Right-looking, for a full wave, with a lane for each row. Only finished columns are stored.
template <class T> __device__ Int cholesky_by_lanes(int i, Matrix<T> a) {
  constexpr int width = Potf2<T>::order_for_lanes, run = 8;
  const int n = int(a.rows), lanes = target::wave_size();
  const Wave wave(i, lanes); // of a constant size, or each of NVIDIA's shuffles checks its mask
  RegisterRow<T, width> row;
#pragma unroll
  for (int j = 0; j < width; ++j)
    row.at[j] = j <= i && i < n ? by_parts(a(i, j)) : T(0);
#pragma nounroll
  for (int k = 0; k < n; ++k) {
    const Real<T> pivot = wave.read_lane(real_part(row.at[0]), k), root = square_root(pivot);
    if (!(pivot > 0)) {
      if (i == k)
        a(k, k) = T(pivot);
      return k + 1;
    }
    const T finished = select(i == k, T(root), row.at[0] * (1 / root));
    if (k <= i && i < n)
      a(i, k) = by_parts(finished);
    // The row shifts left, so that no index depends on k. Runs of columns past the end are skipped.
#pragma unroll
    for (int first = 1; first < width; first += run)
      if (k + first < n)
#pragma unroll
        for (int j = first; j < min(first + run, width); ++j)
          row.at[j - 1] = multiply_add(
              -finished, conjugate(wave.read_lane(finished, (k + j) & (lanes - 1))), row.at[j]);
  }
  return 0;
}

// Element (i, k), less the products of the finished columns.
template <ThreadGroup Group, class T> __device__ T updated_element(Band<T> a, Offset i, Int k) {
  const auto subtract = [&](T sum, Int p) {
    return multiply_add(-a.matrix(i, p), conjugate(a.matrix(k, p)), sum);
  };
  T sum = by_parts(a.matrix(i, k));
  if constexpr (!is_thread<Group>)
    return walk_rolled<2, Int>(a.first_col(i), k, 1, sum, subtract);
  for (Int p = a.first_col(i); p < k; ++p)
    sum = subtract(sum, p);
  return sum;
}

// Works in memory, on any band. Every thread computes the pivot redundantly, so that a column needs
// only one barrier.
template <ThreadGroup Group, class T>
__device__ Int cholesky_by_columns(const Group &group, Band<T> a) {
  for (Int k = 0; k < a.rows(); ++k) {
    const auto updated = [&](Offset i) { return updated_element<Group>(a, i, k); };
    const Real<T> pivot = real_part(updated(k)), root = square_root(pivot), inverse = 1 / root;
    if (pivot > 0)
      for_each_index(group, k + 1, a.end_row(k),
                     [&](Offset i) { a.matrix(i, k) = updated(i) * inverse; });
    group.sync();
    if (group.rank() == 0)
      a.matrix(k, k) = T(pivot > 0 ? root : pivot);
    if (!(pivot > 0))
      return k + 1;
  }
  return 0;
}

// The same for a band narrower than a full wave, with a lane for each row of a column. The pivot
// comes by a shuffle, so that only one sum lies between two columns.
template <class T> __device__ Int narrow_cholesky_by_lanes(const Wave &wave, Band<T> a) {
#pragma nounroll
  for (Int k = 0; k < a.rows(); ++k) {
    const bool has_row = wave.rank() <= min(a.below, a.rows() - 1 - k);
    const Int i = has_row ? k + wave.rank() : k;
    const T sum = has_row ? updated_element<Wave>(a, i, k) : T(0);
    const Real<T> pivot = wave.read_lane(real_part(sum), 0), root = square_root(pivot);
    if (wave.rank() == 0 || (has_row && pivot > 0))
      a.matrix(i, k) = select(i == k, T(pivot > 0 ? root : pivot), sum * (1 / root));
    if (!(pivot > 0))
      return k + 1;
    wave.sync();
  }
  return 0;
}

template <ThreadGroup Group, class T> __device__ Int cholesky(const Group &group, Band<T> a) {
  if constexpr (is_thread<Group> && register_order<T> > 0)
    if (!group.reference && a.is_full_triangle() && fits_registers<T>(a.rows()))
      return cholesky_in_registers<register_order<T>>(a.matrix);
  if constexpr (!is_thread<Group> && register_order<T> > 0)
    if (const int rank = group.rank(), lanes = target::wave_size();
        !group.reference && a.is_full_triangle() && group.size() >= lanes &&
        a.rows() <= Potf2<T>::order_for_lanes)
      return group.broadcast(rank < lanes ? cholesky_by_lanes(rank, a.matrix) : 0, 0);
  if constexpr (GroupOfLanes<Group>)
    if (const FullWaves waves(group); !waves.empty() && a.below < target::wave_size())
      return group.broadcast(waves.index() == 0 ? narrow_cholesky_by_lanes(waves.wave(), a) : 0, 0);
  return cholesky_by_columns(group, a);
}

} // namespace cholesky_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Potf2<T> &op) {
  if (op.a.empty())
    return 0;
  const Int info = cholesky_impl::cholesky(group, op.a);
  group.sync();
  return info == 0 ? 0 : op.info_offset + info;
}

// As in getrs_group.hpp, b stays in registers from one substitution to the other.
template <class T>
  requires(register_order<T> > 0 && target::ample_registers)
__device__ Int compute(const Thread &thread, const Potrs<T> &op) {
  if (op.b.empty() || !op.factor.is_full_triangle() ||
      !is_known_to_fit_registers<T>(max(op.b.rows, op.b.cols)))
    return compute_steps(thread, op);
  RegisterMatrix<T, register_order<T>, register_order<T>> x;
  x.load(op.b);
  level2_impl::substitute_held<true>(lower_factor(op.factor), x);
  level2_impl::substitute_held<false>(lower_factor(op.factor).adjoint(), x);
  x.store(op.b);
  return 0;
}

} // namespace mgpu

// Householder QR and least squares, by a thread, wave or team.
#pragma once

#include "kernels/blas/level2/trsv_group.hpp"
#include "kernels/lapack/inverse/inverse_group.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/lapack/qr/qr_held.hpp"
#include "kernels/lapack/qr/qr_thread.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu {
namespace qr_impl {

using level2_impl::substitute;

// From the largest parts of a and b. A zero a counts too, since it has a solution of its own.
template <class R> constexpr bool gels_needs_scaling(R of_a, R of_b) {
  const auto is_safe = [](R size) {
    return SafeRange<R>::low <= size && size <= SafeRange<R>::high;
  };
  return !is_safe(of_a) || (!is_safe(of_b) && of_b != 0);
}

// One step of geqr2: zeroes column k under the diagonal, updates the columns to its right, and
// returns the reflector.
template <ThreadGroup Group, class T>
__device__ Reflector<T> annihilate_column(const Group &group, Matrix<T> a, Int k,
                                          bool is_hermitian = false) {
  const Reflection<T> step = generate_reflector(group, a.column(k).from(k), is_hermitian);
  if (group.rank() == 0)
    a(k, k) = by_parts(step.beta);
  step.h.adjoint().apply(group, a.block(k, k + 1, a.rows - k, a.cols - k - 1));
  return step.h;
}

template <ThreadGroup Group, class T> __device__ void set_to_zero(const Group &group, Matrix<T> a) {
  for_each_element(group, a.rows, a.cols, [&](Offset i, Offset j) { a(i, j) = T(0); });
  group.sync();
}

template <ThreadGroup Group, class T>
__device__ void conjugate_all(const Group &group, Matrix<T> a) {
  for_each_element(group, whole(a), [&](Offset i, Offset j) { a(i, j) = conjugate(a(i, j)); });
  group.sync();
}

// Solves tall x = b by least squares, or else adjoint(tall) x = b with the minimum norm. There is
// no workspace for the taus. So least squares applies each reflector to b at once, and the
// minimum-norm solve uses Hermitian reflectors, whose taus can be recomputed.
template <ThreadGroup Group, class T>
__device__ Int solve_by_qr(const Group &group, Matrix<T> tall, bool least_squares, Matrix<T> b) {
  const Int n = tall.cols;
  const auto rows_from = [&](Int k) { return b.block(k, 0, b.rows - k, b.cols); };
  const bool is_factored = least_squares && try_factor_held(group, tall, b, {});
  for (Int k = 0; k < n && !is_factored; ++k) {
    const Reflector<T> h = annihilate_column(group, tall, k, !least_squares);
    if (least_squares)
      h.adjoint().apply(group, rows_from(k));
  }
  const Band<const T> r = upper_triangle(tall.block(0, 0, n, n));
  if (const Int info = compute(group, FindZero<T>{r.matrix.diagonal()}))
    return info;
  substitute(group, Trsv<T>{least_squares ? r : r.adjoint(), b.block(0, 0, n, b.cols)});
  if (!least_squares) {
    set_to_zero(group, rows_from(n));
    for (Int k = n - 1; k >= 0; --k)
      hermitian_reflector<Group, T>(group, tall.column(k).from(k)).apply(group, rows_from(k));
  }
  return 0;
}

} // namespace qr_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Geqrf<T> &op) {
  if constexpr (is_thread<Group> && register_order<T> > 0)
    if (!group.reference && !op.a.empty() &&
        is_known_to_fit_registers<T>(max(op.a.rows, op.a.cols)))
      return qr_impl::factor_in_registers<register_order<T>>(op), 0;
  if (qr_impl::try_factor_held(group, op.a, op.a.block(0, 0, op.a.rows, 0), op.taus))
    return 0;
  for (Int k = 0; k < op.taus.size; ++k) {
    const T tau = qr_impl::annihilate_column(group, op.a, k).tau;
    if (group.rank() == 0)
      op.taus.set_value(k, tau);
  }
  group.sync();
  return 0;
}

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Orgqr<T> &op) {
  accumulate_reflectors(group, op.a, op.taus);
  return 0;
}

// From the right, it works on transposes: c H = transpose(transpose(H) transpose(c)), and
// transpose(H) is the reflector with the conjugate v.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Ormqr<T> &op) {
  if (op.c.empty())
    return 0;
  const Matrix<T> c = op.from_left ? op.c : op.c.transposed();
  const Matrix<const T> reflectors = op.from_left ? op.reflectors : op.reflectors.conjugates();
  const Vector<const T> taus = op.adjoint ? op.taus.conjugates() : op.taus;
  const bool is_forward = op.from_left == op.adjoint;
  if constexpr (GroupOfLanes<Group>)
    if (const FullWaves waves(group); HeldColumn<T>::fits(waves, c.rows))
      return qr_impl::reflect_held(group, reflectors, taus, is_forward, c), 0;
  const bool by_waves = prefers_wave_per_line(group, c.cols, c.rows, c.row_stride);
  for_each_line(group, c.cols, by_waves, [&](const auto &part, Int j) {
    for (Int step = 0; step < taus.size; ++step) {
      const Int k = is_forward ? step : taus.size - 1 - step;
      Reflector<T>{reflectors.column(k).from(k), taus.value(k)}.apply(part, c.column(j).from(k));
    }
  });
  return 0;
}

// A wide a is factored as its transpose, which is tall. For complex types that conjugates the
// system, so b is conjugated before and after.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gels<T> &op) {
  using R = Real<T>;
  if (op.b.empty())
    return 0;
  const R size_of_a = largest_part(group, whole(op.a), op.a);
  if (size_of_a == 0) {
    qr_impl::set_to_zero(group, op.b);
    return 0;
  }
  const bool is_wide = op.a.rows < op.a.cols, conjugates = is_complex<T> && is_wide;
  const Int equations = op.adjoint ? op.a.cols : op.a.rows;
  const Int unknowns = op.adjoint ? op.a.rows : op.a.cols;
  const Matrix<T> given = op.b.block(0, 0, equations, op.b.cols);
  const Scale<R> of_a = scale_into_range(size_of_a, SafeRange<R>::low);
  const Scale<R> of_b =
      scale_into_range(largest_part(group, whole(given), given), SafeRange<R>::low);
  rescale(group, whole(op.a), of_a.in);
  rescale(group, whole(given), of_b.in);
  if (conjugates)
    qr_impl::conjugate_all(group, given);
  const Matrix<T> tall = is_wide ? op.a.transposed() : op.a;
  if (const Int info = qr_impl::solve_by_qr(group, tall, is_wide == op.adjoint, op.b))
    return info;
  if (conjugates || of_a.in != 1 || of_b.in != 1) {
    for_each_element(group, whole(op.b), [&](Offset i, Offset j) {
      const T x = select(conjugates, conjugate(op.b(i, j)), op.b(i, j));
      op.b(i, j) = x * (i < unknowns ? of_a.in * of_b.out : of_b.out);
    });
    group.sync();
  }
  return 0;
}

} // namespace mgpu

// A group has no workspace. It takes syev for all vectors or none, and inverse iteration for some.
#pragma once

#include "kernels/lapack/eigen/tridiagonal_qr.hpp"
#include "kernels/lapack/eigen/tridiagonalise.hpp"
#include "kernels/lapack/selected_eigen/inverse_iteration.hpp"
#include "kernels/lapack/selected_eigen/selected.hpp"

namespace mgpu {
namespace selected_impl {

// Moves the wanted values to the front, and returns their number.
template <ThreadGroup Group, class R>
__device__ Int keep_wanted(const Group &group, const Selection<R> &selection, Vector<R> values) {
  const Span wanted = selection.among(values);
  group.sync();
  for (Int k = 0; k < wanted.count && group.rank() == 0; ++k)
    values[k] = values[wanted.first + k];
  group.sync();
  return wanted.count;
}

// Moves the tridiagonal matrix to a's diagonal and subdiagonal, times `scale`. A complex tau goes
// to their imaginary parts. A real one follows from its vector, except that the identity then
// becomes a change of sign.
template <class T>
__device__ void store_tridiagonal(Matrix<T> a, Vector<Real<T>> d, Real<T> scale) {
  bool was_flipped = false;
  for (Int k = 0; k < a.rows; ++k) {
    const bool is_last = k + 1 == a.rows;
    const T tau = is_last ? T(0) : by_parts(a(k + 1, k));
    const bool flips = !is_complex<T> && tau == T(0) && k + 2 < a.rows;
    if (!is_last)
      a(k + 1, k) = T(real_part(a(k, k)) * (flips != was_flipped ? -scale : scale));
    d[k] *= scale;
    a(k, k) = T(d[k]);
    if constexpr (is_complex<T>)
      if (!is_last) {
        a(k, k).im = tau.re;
        a(k + 1, k).im = tau.im;
      }
    was_flipped = flips;
  }
}

template <ThreadGroup Group, class T>
__device__ void apply_reflectors(const Group &group, Matrix<T> a, Matrix<T> z) {
  for (Int k = a.rows - 2; k >= 0; --k) {
    Reflector<T> h{a.column(k).from(k + 1), T(0)};
    if constexpr (is_complex<T>)
      h.tau = T(a(k, k).im, a(k + 1, k).im);
    else
      h = hermitian_reflector(group, h.v);
    h.apply(group, z.block(k + 1, 0, z.rows - k - 1, z.cols));
  }
}

template <ThreadGroup Group, class T>
__device__ Int by_inverse_iteration(const Group &group, const SelectedEigen<T> &op, Int &found) {
  using R = Real<T>;
  const Matrix<T> a = eigen_impl::from_first_column(op.a);
  const Matrix<T> all = op.a.is_lower() ? op.z : op.z.upside_down();
  const Band<T> half = lower_triangle(a);
  const Int n = a.rows;
  const R size = largest_part(group, half, [&](Offset i, Offset j) {
    return mirrored_value(half, Symmetry::hermitian, i, j);
  });
  const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
  rescale(group, half, scale.in);
  eigen_impl::tridiagonalise(group, a, op.values);
  const R norm =
      eigen_impl::CondensedForm<T>{op.values, real_parts(a.diagonal()), {}, {}}.largest(group);
  const R unit = norm > 0 && is_finite(norm) ? next_power_of_two(norm) : 1;
  group.sync();
  if (group.rank() == 0)
    store_tridiagonal(a, op.values, 1 / unit);
  group.sync();

  const Vector<R> d = real_parts(a.diagonal()),
                  e = real_parts(a.block(1, 0, n - 1, n - 1).diagonal());
  const Matrix<T> none = a.block(0, 0, 0, n);
  const eigen_impl::CondensedForm<T> t{op.values, real_parts(all.column(0)).part(0, n - 1), none,
                                       none};
  for_each_index(group, 0, n - 1, [&](Offset k) { t.e[k] = e[k]; });
  group.sync();
  if (const Int info = eigen_impl::qr_iterate(group, t, eigen_impl::TridiagonalQr()))
    return info;
  eigen_impl::sort(group, t, [](R x, R y) { return x < y; });
  Selection<R> selection = op.selection;
  selection.lower = selection.lower * scale.in / unit;
  selection.upper = selection.upper * scale.in / unit;
  found = keep_wanted(group, selection, op.values);

  const Matrix<T> z = all.block(0, 0, n, found);
  for_each_element(group, whole(z), [&](Offset i, Offset k) { z(i, k) = T(0); });
  op.clear_reports(group, found);
  group.sync();
  const InverseIteration<R> iteration{d, e, op.values, real_parts_of(z)};
  iteration.run(group);
  const Int failed = on_first_thread(group, [&] {
    Int count = 0;
    for (Int k = 0; k < found; ++k) {
      if (iteration.has_failed(k) && ++count <= op.failures.size)
        op.failures[count - 1] = k + 1;
      op.values[k] = op.values[k] * unit * scale.out;
    }
    return count;
  });
  apply_reflectors(group, a, z);
  return failed;
}

} // namespace selected_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const SelectedEigen<T> &op) {
  const Int n = op.a.rows();
  const bool wants_vectors = !op.z.empty();
  Int found = 0, info = 0;
  if (wants_vectors && (op.selection.range == Range::values || op.z.cols < n)) {
    info = selected_impl::by_inverse_iteration(group, op, found);
  } else {
    const Band<T> half = wants_vectors ? op.a.with(op.z) : op.a;
    for_each_element(group, op.a,
                     [&](Offset i, Offset j) { half.matrix(i, j) = by_parts(op.a.matrix(i, j)); });
    group.sync();
    info = run(group, Syev<T>{half, wants_vectors, op.values, op.a.matrix.diagonal()});
    found = info == 0 ? selected_impl::keep_wanted(group, op.selection, op.values) : 0;
    op.clear_reports(group, found);
    group.sync();
  }
  *op.found = found;
  if (wants_vectors && !op.factor.empty())
    run(group, PencilVectors<T>{op.pencil, op.factor, op.z.block(0, 0, n, found)});
  return info;
}

} // namespace mgpu

// syev by a group: a reduction to real tridiagonal form, and the QR iteration on that.
#pragma once

#include "kernels/lapack/eigen/borrowed_row.hpp"
#include "kernels/lapack/eigen/sygst_group.hpp"
#include "kernels/lapack/eigen/tridiagonal_qr.hpp"
#include "kernels/lapack/eigen/tridiagonalise.hpp"
#include "kernels/lapack/jacobi/eigen_registers.hpp"

namespace mgpu {
namespace eigen_impl {

// orgtr: replaces the reflectors by their product Q, except for Q's first row. The off-diagonal
// moves to e.
template <ThreadGroup Group, class T>
__device__ void form_basis(const Group &group, Matrix<T> a, Vector<Real<T>> e) {
  for_each_index(group, 0, e.size, [&](Offset k) { e[k] = real_part(a(k, k)); });
  group.sync();
  shift_reflectors(group, a, a);
  const Matrix<T> rest = a.block(1, 1, e.size, e.size);
  accumulate_reflectors<Group, T>(group, rest, rest.diagonal());
}

// Reflects an upper triangle in its antidiagonal. That reverses the order of the Hermitian matrix's
// rows and columns, and conjugates it.
template <ThreadGroup Group, class T>
__device__ void flip_upper_half(const Group &group, Matrix<T> a) {
  const Int last = a.rows - 1;
  for_each_element(group, upper_triangle(a), [&](Offset i, Offset j) {
    if (i + j < last)
      swap(a(i, j), a(last - j, last - i));
  });
  group.sync();
}

template <ThreadGroup Group, class T>
__device__ void reverse_rows(const Group &group, Matrix<T> a) {
  for_each_element(group, a.rows / 2, a.cols,
                   [&](Offset i, Offset j) { swap(a(i, j), a(a.rows - 1 - i, j)); });
  group.sync();
}

} // namespace eigen_impl

// As in LAPACK, the reduction of an upper triangle starts at the last column. The order matters: a
// graded matrix keeps its small eigenvalues only if its large elements come first.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Syev<T> &op) {
  using R = Real<T>;
  const Int n = op.a.rows();
  if (n == 0)
    return 0;
  if constexpr (is_thread<Group> && target::register_order > 0)
    if (target::is_known_size(n) && n == 3 && !group.reference)
      return jacobi_impl::solve_order_three(op);
  const bool is_flipped = !op.a.is_lower();
  if (is_flipped)
    eigen_impl::flip_upper_half(group, op.a.matrix);
  const Matrix<T> a = op.a.transposed_if(is_flipped && !op.wants_vectors).matrix;
  const Band<T> half = lower_triangle(a);
  if (op.wants_vectors && is_flipped) {
    for_each_element(group, half, [&](Offset i, Offset j) { a(i, j) = by_parts(a(j, i)); });
    group.sync();
  }
  const R size = largest_part(group, half, [&](Offset i, Offset j) {
    return mirrored_value(half, Symmetry::hermitian, i, j);
  });
  const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
  rescale(group, half, scale.in);

  const bool borrows = op.wants_vectors && op.workspace.empty() && n > 1;
  eigen_impl::BorrowedRow<T> borrowed;
  if (borrows) {
    borrowed.row = argmax(group, a.column(0), 1).index;
    borrowed.element = a(borrowed.row, 0);
  }
  eigen_impl::tridiagonalise(group, a, op.values);
  const Vector<T> room = !op.wants_vectors ? a.diagonal() : borrows ? a.row(0) : op.workspace;
  const Vector<R> e = real_parts(room).part(0, n - 1);
  const Matrix<T> none = a.block(0, 0, 0, n);
  const Matrix<T> z = !op.wants_vectors ? none : borrows ? a.block(1, 0, n - 1, n) : a;
  if (op.wants_vectors) {
    eigen_impl::form_basis(group, a, e);
    if (!borrows)
      set_to_e1(group, a.row(0));
  }

  const eigen_impl::CondensedForm<T> t{op.values, e, z, none};
  const Int info = eigen_impl::qr_iterate(group, t, eigen_impl::TridiagonalQr());
  eigen_impl::sort(group, t, [](R x, R y) { return x < y; });
  if (borrows)
    borrowed.restore(group, a, op.values, a.row(borrowed.row));
  if (op.wants_vectors && is_flipped)
    eigen_impl::reverse_rows(group, a);
  rescale(group, whole(as_matrix(op.values)), scale.out);
  return info;
}

} // namespace mgpu

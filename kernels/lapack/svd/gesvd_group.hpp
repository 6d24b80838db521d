// gesvd by a group: a reduction to real bidiagonal form, and the QR iteration on that.
#pragma once

#include "kernels/lapack/eigen/borrowed_row.hpp"
#include "kernels/lapack/jacobi/svd_registers.hpp"
#include "kernels/lapack/svd/bidiagonal_qr.hpp"
#include "kernels/lapack/svd/bidiagonalise.hpp"
#include "kernels/lapack/svd/gesvd.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gesvd<T> &op) {
  using R = Real<T>;
  if (op.a.empty())
    return 0;
  if constexpr (is_thread<Group> && target::register_order > 0)
    if (target::is_known_size(op.order()) && op.a.rows == 3 && op.a.cols == 3 && !group.reference)
      return jacobi_impl::solve_order_three(op);
  const Gesvd<T> tall = op.as_tall();
  const Matrix<T> a = tall.a, u = tall.u, v = tall.vt.transposed();
  const Int n = a.cols;
  const Scale<R> scale =
      scale_into_range(largest_part(group, whole(a), a), SafeRange<R>::spectral_low);
  rescale(group, whole(a), scale.in);
  const bool has_room = op.beside.size >= n - 1, borrows = !has_room && v.rows > 0;
  eigen_impl::BorrowedRow<T> borrowed;
  if (borrows) {
    borrowed.row = argmax(group, a.column(0)).index;
    borrowed.element = a(borrowed.row, 0);
  }
  const Vector<R> e =
      has_room ? op.beside : real_parts(borrows ? v.row(0) : a.diagonal()).part(0, n - 1);
  svd_impl::bidiagonalise(group, a, op.values, e);
  svd_impl::form_bases(group, a, u, v);
  if (v.rows > 0 && !borrows)
    set_to_e1(group, v.row(0));

  const eigen_impl::CondensedForm<T> b{op.values, e, u, borrows ? v.block(1, 0, n - 1, n) : v};
  const Int info = eigen_impl::qr_iterate(group, b, svd_impl::BidiagonalQr<T>());
  if (info == 0) {
    svd_impl::make_positive(group, b);
    eigen_impl::sort(group, b, [](R x, R y) { return x > y; });
  }
  if (has_room)
    rescale(group, whole(as_matrix(e)), scale.out);
  if (borrows && info == 0)
    borrowed.restore(group, v, op.values, u.row(borrowed.row));
  rescale(group, whole(as_matrix(op.values)), scale.out);
  return info;
}

} // namespace mgpu

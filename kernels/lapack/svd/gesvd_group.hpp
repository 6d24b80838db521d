// gesvd by a group: a reduction to real bidiagonal form, and the QR iteration on that.
#pragma once

#include "kernels/lapack/svd/bidiagonal_qr.hpp"
#include "kernels/lapack/svd/bidiagonalise.hpp"
#include "kernels/lapack/svd/gesvd.hpp"

namespace mgpu {

// A wide matrix is handled as its transpose, which swaps u with transpose(vt).
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Gesvd<T> &op) {
  using R = Real<T>;
  if (op.a.empty())
    return 0;
  const bool is_wide = op.a.rows < op.a.cols;
  const Matrix<T> a = is_wide ? op.a.transposed() : op.a;
  const Matrix<T> u = is_wide ? op.vt.transposed() : op.u, v = is_wide ? op.u : op.vt.transposed();
  const Scale<R> scale =
      scale_into_range(largest_part(group, whole(a), a), SafeRange<R>::spectral_low);
  rescale(group, whole(a), scale.in);
  svd_impl::bidiagonalise(group, a, op.values, op.beside);
  svd_impl::form_bases(group, a, u, v);

  const eigen_impl::CondensedForm<T> b{op.values, op.beside, u, v};
  const Int info = eigen_impl::qr_iterate(group, b, svd_impl::BidiagonalQr<T>());
  if (info == 0) {
    svd_impl::make_positive(group, b);
    eigen_impl::sort(group, b, [](R x, R y) { return x > y; });
  }
  if (scale.out != 1)
    b.multiply(group, scale.out);
  return info;
}

} // namespace mgpu

// The sweep and the deflation test of the QR iteration on an upper bidiagonal matrix, as in bdsqr.
#pragma once

#include "kernels/lapack/eigen/qr_iteration.hpp"

namespace mgpu::svd_impl {

using eigen_impl::CondensedForm, eigen_impl::Rotation, eigen_impl::wilkinson_offset;

// The first element of the shifted sweep, (d[0]^2 - shift) / d[0], with Wilkinson's shift for
// transpose(b) b. Squares are scaled by size^2, and subtracted as (x - y)(x + y), which is accurate
// enough to separate clustered values.
template <class T> __device__ Real<T> shifted_lead(const CondensedForm<T> &b, Real<T> size) {
  using R = Real<T>;
  const Int last = b.d.size - 1;
  const R unit = 1 / size, f = b.d[last - 1], g = b.e[last - 1], h = b.d[last];
  const auto squares_apart = [&](R x, R y) { return ((x - y) * unit) * ((x + y) * unit); };
  const R gap = squares_apart(f, h) + squares_apart(last > 1 ? b.e[last - 2] : 0, g);
  const R offset = wilkinson_offset(gap, (f * unit) * (g * unit));
  return (squares_apart(b.d[0], h) + squares_apart(0, g) + offset) / (b.d[0] * unit) * size;
}

// One implicit QR sweep. With a zero shift it has no subtraction, and so keeps high relative
// accuracy: Demmel and Kahan, SIAM J. Sci. Stat. Comput. 11, 1990.
template <ThreadGroup Group, class T>
__device__ void singular_sweep(const Group &group, const CondensedForm<T> &b, Real<T> smallest) {
  using R = Real<T>;
  const Int last = b.d.size - 1;
  const R size = b.largest(group);
  // A shift costs each value an error of epsilon times the largest, which small ones cannot bear.
  const bool shifts = smallest > size / (32 * R(b.d.size));
  R diagonal = b.d[0], beside = b.e[0], bulge = beside, common_factor = 1;
  R lead = shifts ? shifted_lead(b, size) : diagonal;
  eigen_impl::RotationChain(group).run(b, [&](Int k) {
    const R next_diagonal = b.d[k + 1], next_beside = k + 1 < last ? b.e[k + 1] : 0;
    const auto right = Rotation<R>::of(lead, bulge);
    const auto left =
        Rotation<R>::of(right.c * diagonal + right.s * beside, right.s * next_diagonal);
    const eigen_impl::SweepStep<R> step{left.r, common_factor * right.r, left, right};
    const R above = shifts ? right.c * beside - right.s * diagonal : 0;
    const R corner = right.c * next_diagonal;
    common_factor = shifts ? 1 : left.s;
    lead = shifts ? left.c * above + left.s * corner : corner;
    bulge = shifts ? left.s * next_beside : next_beside;
    diagonal = left.c * corner - left.s * above;
    beside = left.c * next_beside;
    return step;
  });
  if (group.rank() == 0) {
    b.d[last] = diagonal;
    b.e[last - 1] = common_factor * lead;
  }
}

template <class T> class BidiagonalQr {
public:
  using R = Real<T>;

  // Deflates by Demmel and Kahan's criterion, which perturbs no singular value by much more than
  // the tolerance, relative to itself. The tolerance is above the rounding errors that a sweep
  // leaves between equal values.
  template <ThreadGroup Group>
  __device__ Int find_split(const Group & /*group*/, const CondensedForm<T> &b) {
    constexpr R tolerance = 4 * Limits<R>::epsilon;
    Int k = b.d.size - 1;
    R bound = smallest_ = abs1(b.d[k]);
    for (; k > 0 && abs1(b.e[k - 1]) > tolerance * bound; --k) {
      bound = abs1(b.d[k - 1]) * (bound / (bound + abs1(b.e[k - 1])));
      smallest_ = min(smallest_, bound);
    }
    return k;
  }

  template <ThreadGroup Group>
  __device__ void sweep(const Group &group, const CondensedForm<T> &b, bool upwards) const {
    const CondensedForm<T> back = b.reversed(); // lower bidiagonal, so left and right swap
    singular_sweep(group, upwards ? CondensedForm<T>{back.d, back.e, back.right, back.left} : b,
                   smallest_);
  }

private:
  R smallest_ = 0; // the last block's least value, to a factor sqrt(order)
};

template <ThreadGroup Group, class T>
__device__ void make_positive(const Group &group, const CondensedForm<T> &b) {
  for_each_element(group, b.right.rows, b.d.size, [&](Offset i, Offset k) {
    b.right(i, k) = select(b.d[k] < 0, -b.right(i, k), b.right(i, k));
  });
  group.sync();
  for_each_index(group, 0, b.d.size, [&](Offset k) { b.d[k] = abs1(b.d[k]); });
  group.sync();
}

} // namespace mgpu::svd_impl

// The sweep and the deflation test of the QR iteration on a symmetric tridiagonal matrix.
#pragma once

#include "kernels/lapack/eigen/qr_iteration.hpp"

namespace mgpu::eigen_impl {

// One QR sweep, with Wilkinson's shift from the last two rows. The rotations come from the explicit
// QR factorisation of the shifted matrix, since in a graded matrix a chased bulge cancels or
// underflows.
template <ThreadGroup Group, class T>
__device__ void symmetric_sweep(const Group &group, const CondensedForm<T> &t) {
  using R = Real<T>;
  const Int last = t.d.size - 1;
  const R corner = t.d[last], offset = wilkinson_offset(t.d[last - 1] - corner, t.e[last - 1]);
  const R shift = corner - offset;
  R diagonal = t.d[0], pivot = (diagonal - corner) + offset, c = 1, s = 0;
  RotationChain(group).run(
      CondensedForm<T>{t.d, t.e, t.left, t.left.block(0, 0, 0, 0)}, [&](Int k) {
        const R next_diagonal = t.d[k + 1], beside = c * t.e[k];
        const auto g = Rotation<R>::of(pivot, t.e[k]);
        const R moved = g.s * (g.s * (next_diagonal - diagonal) + 2 * g.c * beside);
        const SweepStep<R> step{diagonal + moved, s * g.r, g, {}};
        pivot = g.c * ((next_diagonal - corner) + offset) - g.s * beside;
        // The two formulas are equal in exact arithmetic. The one with the smaller terms loses less
        // of a small element.
        diagonal = abs1(shift) < abs1(moved) ? g.c * pivot + shift : next_diagonal - moved;
        c = g.c;
        s = g.s;
        return step;
      });
  if (group.rank() == 0) {
    t.d[last] = diagonal;
    t.e[last - 1] = s * pivot;
  }
}

struct TridiagonalQr {
  template <ThreadGroup Group, class T>
  __device__ static Int find_split(const Group &group, const CondensedForm<T> &t) {
    constexpr Real<T> tolerance = Limits<Real<T>>::epsilon;
    return find_last(group, t.d.size, [&](Int k) {
      const Real<T> size = abs1(t.e[k - 1]), before = abs1(t.d[k - 1]), after = abs1(t.d[k]);
      return size <= tolerance * max(before, after) &&
             size <= tolerance * square_root(before) * square_root(after);
    });
  }

  template <ThreadGroup Group, class T>
  __device__ static void sweep(const Group &group, const CondensedForm<T> &t, bool upwards) {
    symmetric_sweep(group, upwards ? t.reversed() : t);
  }
};

} // namespace mgpu::eigen_impl

// Golub and Kahan's reduction to a real bidiagonal matrix, and the QR iteration on that.
#pragma once

#include "kernels/lapack/eigen/qr_iteration.hpp"
#include "kernels/lapack/svd/gesvd.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu {

// Reflects the columns and the rows of a tall matrix by turns. Each reflector has its tau on top.
template <ThreadGroup Group, class T>
__device__ void bidiagonalise(const Group &group, Matrix<T> a, Vector<Real<T>> d,
                              Vector<Real<T>> e) {
#pragma nounroll
  for (Offset turn = 0; a.cols > 0 && a.rows > 0; ++turn) {
    const Reflection<T> step = reflect(group, a.column(0));
    if (group.rank() == 0) {
      (turn % 2 == 0 ? d : e)[turn / 2] = real_part(step.beta);
      a(0, 0) = by_parts(step.h.tau);
    }
    const Matrix<T> rest = a.block(0, 1, a.rows, a.cols - 1);
    step.h.adjoint().apply(group, rest);
    a = rest.transposed();
  }
}

// u and v become the products of the reflectors. The one that replaces a comes last.
template <ThreadGroup Group, class T>
__device__ void form_bases(const Group &group, Matrix<T> a, Matrix<T> u, Matrix<T> v) {
  const Int n = a.cols;
#pragma nounroll
  for (int turn = 0; turn < 2; ++turn) {
    const bool is_left = (turn == 0) == (v.data == a.data);
    if ((is_left ? u : v).rows == 0)
      continue;
    if (is_left) {
      for_each_element(group, lower_triangle(a), [&](Offset i, Offset j) { u(i, j) = a(i, j); });
      group.sync();
    } else {
      shift_reflectors(group, a.transposed(), v);
      set_first_unit(group, v.row(0));
    }
    const Matrix<T> q = is_left ? u : v.block(1, 1, n - 1, n - 1);
    form_product<Group, T>(group, q, q.diagonal().part(0, is_left ? n : n - 1));
  }
}

// (d[0]^2 - shift) / d[0], with Wilkinson's shift for transpose(b) b. The squares are in units of
// size^2, and their differences are exact enough to tell a cluster's values apart.
template <class T> __device__ Real<T> shifted_lead(const TwoDiagonals<T> &b, Real<T> size) {
  using R = Real<T>;
  const Int last = b.d.size - 1;
  const R unit = 1 / size, f = b.d[last - 1], g = b.e[last - 1], h = b.d[last];
  const auto squares_apart = [&](R x, R y) { return ((x - y) * unit) * ((x + y) * unit); };
  const R gap = squares_apart(f, h) + squares_apart(last > 1 ? b.e[last - 2] : 0, g);
  const R offset = wilkinson_offset(gap, (f * unit) * (g * unit));
  return (squares_apart(b.d[0], h) + squares_apart(0, g) + offset) / (b.d[0] * unit) * size;
}

// Without a shift it subtracts nothing, as in Demmel and Kahan (SIAM J. Sci. Stat. Comput. 11,
// 1990).
template <ThreadGroup Group, class T>
__device__ void singular_sweep(const Group &group, const TwoDiagonals<T> &b, Real<T> smallest) {
  using R = Real<T>;
  const Int last = b.d.size - 1;
  const R size = b.largest();
  // A shift costs each value an error of epsilon times the largest, which small ones cannot bear.
  const bool shifts = smallest > size / (32 * R(b.d.size));
  R diagonal = b.d[0], beside = b.e[0], bulge = beside, common_factor = 1;
  R lead = shifts ? shifted_lead(b, size) : diagonal;
  for (Int k = 0; k < last; ++k) {
    const R next_diagonal = b.d[k + 1], next_beside = k + 1 < last ? b.e[k + 1] : 0;
    const Rotation<R> right(lead, bulge);
    const Rotation<R> left(right.c * diagonal + right.s * beside, right.s * next_diagonal);
    group.sync();
    if (group.rank() == 0) {
      b.d[k] = left.r;
      if (k > 0)
        b.e[k - 1] = common_factor * right.r;
    }
    right.turn_columns(group, b.right, k);
    left.turn_columns(group, b.left, k);
    const R above = shifts ? right.c * beside - right.s * diagonal : 0;
    const R corner = right.c * next_diagonal;
    common_factor = shifts ? 1 : left.s;
    lead = shifts ? left.c * above + left.s * corner : corner;
    bulge = shifts ? left.s * next_beside : next_beside;
    diagonal = left.c * corner - left.s * above;
    beside = left.c * next_beside;
  }
  if (group.rank() == 0) {
    b.d[last] = diagonal;
    b.e[last - 1] = common_factor * lead;
  }
}

template <class T> class BidiagonalQr {
public:
  using R = Real<T>;

  // By Demmel and Kahan's recurrence, which changes no value by much more than the tolerance,
  // relative to itself. That is above the rounding errors that a sweep leaves between equal values.
  __device__ Int find_split(const TwoDiagonals<T> &b) {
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
  __device__ void sweep(const Group &group, const TwoDiagonals<T> &b, bool upwards) const {
    const TwoDiagonals<T> back = b.reversed(); // a lower bidiagonal, so the sides trade places
    singular_sweep(group, upwards ? TwoDiagonals<T>{back.d, back.e, back.right, back.left} : b,
                   smallest_);
  }

private:
  R smallest_ = 0; // the last block's least value, within a factor sqrt(order)
};

template <ThreadGroup Group, class T>
__device__ void make_positive(const Group &group, const TwoDiagonals<T> &b) {
  for_each_element(group, b.right.rows, b.d.size, [&](Offset i, Offset k) {
    b.right(i, k) = select(b.d[k] < 0, -b.right(i, k), b.right(i, k));
  });
  group.sync();
  for_each_index(group, 0, b.d.size, [&](Offset k) { b.d[k] = abs1(b.d[k]); });
  group.sync();
}

// A wide matrix goes as its transpose, which trades u for transpose(vt).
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
  bidiagonalise(group, a, op.values, op.beside);
  form_bases(group, a, u, v);

  const TwoDiagonals<T> b{op.values, op.beside, u, v};
  const Int info = iterate(group, b, BidiagonalQr<T>());
  if (info == 0) {
    make_positive(group, b);
    sort(group, b, [](R x, R y) { return x > y; });
  }
  if (scale.out != 1)
    b.multiply(group, scale.out);
  return info;
}

} // namespace mgpu

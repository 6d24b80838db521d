// Golub and Kahan's reduction to a real bidiagonal matrix, and the QR iteration on that.
#pragma once

#include "kernels/lapack/gesvd.hpp"
#include "kernels/lapack/qr_iteration.hpp"
#include "kernels/lapack/reflector.hpp"

namespace mgpu {

// Reflects the columns and the rows of a tall matrix by turns. Each reflector has its tau on top.
template <class Group, class T>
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
template <class Group, class T>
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

// The smaller singular value of the last two rows. 0 where that would spoil the smallest values.
template <class T> __device__ Real<T> singular_shift(const TwoDiagonals<T> &b) {
  using R = Real<T>;
  const Int last = b.d.size - 1;
  R smallest = abs1(b.d[0]);
  for (Int k = 1; k <= last; ++k)
    smallest = min(smallest, abs1(b.d[k]));
  if (smallest <= Limits<R>::epsilon * b.largest())
    return 0;
  const R f = abs1(b.d[last - 1]), g = b.e[last - 1], h = abs1(b.d[last]);
  return 2 * (f / (length(f + h, g) + length(f - h, g))) * h;
}

// Without a shift it subtracts nothing, as in Demmel and Kahan (SIAM J. Sci. Stat. Comput. 11,
// 1990).
template <class Group, class T>
__device__ void singular_sweep(const Group &group, const TwoDiagonals<T> &b) {
  using R = Real<T>;
  const Int last = b.d.size - 1;
  const R shift = singular_shift(b);
  const bool shifts = shift != 0;
  R diagonal = b.d[0], beside = b.e[0], bulge = beside, common_factor = 1;
  R lead = shifts ? (abs1(diagonal) - shift) * (direction(diagonal) + shift / diagonal) : diagonal;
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

template <class Group, class T>
__device__ void make_positive(const Group &group, const TwoDiagonals<T> &b) {
  for_each_element(group, b.right.rows, b.d.size, [&](Offset i, Offset k) {
    b.right(i, k) = select(b.d[k] < 0, -b.right(i, k), b.right(i, k));
  });
  group.sync();
  for_each_index(group, 0, b.d.size, [&](Offset k) { b.d[k] = abs1(b.d[k]); });
  group.sync();
}

// A wide matrix goes as its transpose, which trades u for transpose(vt).
template <class Group, class T> __device__ Int compute(const Group &group, const Gesvd<T> &op) {
  using R = Real<T>;
  if (op.a.empty())
    return 0;
  const bool is_wide = op.a.rows < op.a.cols;
  const Matrix<T> a = is_wide ? op.a.transposed() : op.a;
  const Matrix<T> u = is_wide ? op.vt.transposed() : op.u, v = is_wide ? op.u : op.vt.transposed();
  const Scale<R> scale = Scale<R>::to_middle(largest_part(group, whole(a), a));
  rescale(group, whole(a), scale.in);
  bidiagonalise(group, a, op.values, op.beside);
  form_bases(group, a, u, v);

  const TwoDiagonals<T> b{op.values, op.beside, u, v};
  const Int info = iterate(group, b, [&](const TwoDiagonals<T> &block, bool upwards) {
    const TwoDiagonals<T> back = block.reversed(); // a lower bidiagonal, so the sides trade places
    singular_sweep(group, upwards ? TwoDiagonals<T>{back.d, back.e, back.right, back.left} : block);
  });
  if (info == 0) {
    make_positive(group, b);
    sort(group, b, [](R x, R y) { return x > y; });
  }
  rescale(group, whole(as_matrix(op.values)), scale.out);
  rescale(group, whole(as_matrix(op.beside)), scale.out);
  return info;
}

} // namespace mgpu

// A thread's singular value decomposition of order 3, by two-sided Jacobi (Kogbetliantz) in
// registers. Both bases are products of rotations, so a singular matrix gets whole ones too.
#pragma once

#include "kernels/lapack/jacobi/rotation.hpp"
#include "kernels/lapack/svd/gesvd.hpp"

namespace mgpu::jacobi_impl {

// The rotations that make [f, g; 0, h] diagonal, for elements that are not negative. Demmel and
// Kahan's formulas, as in lasv2, give both values to their own accuracy.
template <class R> struct SvdOfTriangle {
  JacobiRotation<R> left, right;
  R first, second;

  __device__ static SvdOfTriangle of(R f, R g, R h) {
    const SvdOfTriangle own = of_ordered(max(f, h), g, min(f, h));
    const bool flips = f < h;
    return {{flips ? -own.right.s : own.left.s, flips ? own.right.c : own.left.c},
            {flips ? -own.left.s : own.right.s, flips ? own.left.c : own.right.c},
            flips ? own.second : own.first,
            flips ? own.first : own.second};
  }

private:
  __device__ static SvdOfTriangle of_ordered(R f, R g, R h) {
    if (f < Limits<R>::epsilon * g)
      return {{-h / g, 1}, {-1, f / g}, g, f / g * h};
    const R slope = g == 0 ? 0 : g / f;
    if (slope == 0)
      return {{}, {}, f, h};
    const R gap = (f - h) / f, sum = 2 - gap;
    const R longer = square_root(sum * sum + slope * slope), shorter = length(gap, slope);
    const R growth = (longer + shorter) / 2;
    const R tangent = (slope / (longer + sum) + slope / (shorter + gap)) * (1 + growth) / 2;
    const R c = 1 / square_root(1 + tangent * tangent), s = tangent * c;
    return {{-h / f * s / growth, (c + s * slope) / growth}, {-s, c}, f * growth, h / growth};
  }
};

// The matrix is u b adjoint(v).
template <class T> struct SvdOfThree {
  using R = Real<T>;
  T u[3][3], b[3][3], v[3][3];

  // The larger of elements (i, j) and (j, i), or 0 if that is negligible.
  MGPU_EARLY_INLINE __device__ R coupling(int i, int j) const {
    const R size = max(abs1(b[i][j]), abs1(b[j][i]));
    const R floor = Limits<R>::epsilon * min(abs1(b[i][i]), abs1(b[j][j]));
    return size > max(floor, Limits<R>::smallest_normal) ? size : 0;
  }

  // Makes the leading 2 x 2 block diagonal, by way of a real triangle.
  MGPU_EARLY_INLINE __device__ void annihilate() {
    rephase_row(0, direction(b[0][0]));
    rephase_row(1, direction(b[1][0]));
    const Complex<R> givens = direction(Complex<R>(real_part(b[0][0]), real_part(b[1][0])));
    rotate_rows({T(-givens.im), givens.re});
    const T phase = conjugate(direction(b[0][1]));
#pragma unroll
    for (int i = 0; i < 3; ++i)
      b[i][1] = b[i][1] * phase, v[i][1] = v[i][1] * phase;
    rephase_row(1, direction(b[1][1]));
    const auto svd =
        SvdOfTriangle<R>::of(real_part(b[0][0]), real_part(b[0][1]), real_part(b[1][1]));
    rotate_rows({T(svd.left.s), svd.left.c});
    const JacobiRotation<T> right{T(svd.right.s), svd.right.c};
    right.apply(b[2][0], b[2][1]);
#pragma unroll
    for (T(&row)[3] : v)
      right.apply(row[0], row[1]);
    b[0][0] = T(svd.first), b[1][1] = T(svd.second), b[0][1] = b[1][0] = T(0);
  }

  MGPU_EARLY_INLINE __device__ void exchange(int k, bool swaps) {
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      swap_if(swaps, u[i][k], u[i][k + 1]);
      swap_if(swaps, v[i][k], v[i][k + 1]);
      swap_if(swaps, b[i][k], b[i][k + 1]);
    }
#pragma unroll
    for (int j = 0; j < 3; ++j)
      swap_if(swaps, b[k][j], b[k + 1][j]);
  }

  MGPU_EARLY_INLINE __device__ void rephase_row(int k, T phase) {
#pragma unroll
    for (int j = 0; j < 3; ++j)
      b[k][j] = conjugate(phase) * b[k][j], u[j][k] = u[j][k] * phase;
  }

private:
  MGPU_EARLY_INLINE __device__ void rotate_rows(const JacobiRotation<T> &rotation) {
#pragma unroll
    for (int j = 0; j < 3; ++j)
      rotation.apply_adjoint(b[0][j], b[1][j]), rotation.apply(u[j][0], u[j][1]);
  }
};

// Each step moves the largest coupling to the front. In a fixed order, the steps could chase an
// element round a matrix with zeros on its diagonal.
template <class T> MGPU_EARLY_INLINE __device__ Int solve_order_three(const Gesvd<T> &op) {
  using R = Real<T>;
  SvdOfThree<T> own;
  R size = 0;
#pragma unroll
  for (int e = 0; e < 9; ++e) {
    const T x = own.b[e % 3][e / 3] = by_parts(op.a(e % 3, e / 3));
    own.u[e % 3][e / 3] = own.v[e % 3][e / 3] = T(e % 4 == 0 ? 1 : 0);
    size = larger(size, larger(abs1(real_part(x)), abs1(imaginary_part(x))));
  }
  const Scale<R> scale = scale_for_rotations(size);
#pragma unroll
  for (int e = 0; e < 9; ++e)
    own.b[e % 3][e / 3] =
        own.b[e % 3][e / 3] * (is_finite(size) ? scale.in : R(__builtin_nanf("")));
  bool has_converged = false;
#pragma nounroll
  for (int step = 0; step < 3 * most_sweeps && is_finite(size); ++step) {
    const R front = own.coupling(0, 1), outer = own.coupling(0, 2), back = own.coupling(1, 2);
    has_converged = max(front, max(outer, back)) == 0;
    if (has_converged)
      break;
    own.exchange(0, back > max(front, outer));
    own.exchange(1, max(outer, back) > front);
    own.annihilate();
  }
#pragma unroll
  for (int k = 0; k < 3; ++k)
    own.rephase_row(k, direction(own.b[k][k]));
#pragma unroll
  for (int step = 0; step < 3; ++step) {
    const int k = step % 2;
    own.exchange(k, real_part(own.b[k][k]) < real_part(own.b[k + 1][k + 1]));
  }
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    op.values[k] = real_part(own.b[k][k]) * scale.out;
    if (k < min<Int>(op.beside.size, 2))
      op.beside[k] = 0;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      if (!op.u.empty())
        op.u(i, k) = by_parts(own.u[i][k]);
      if (!op.vt.empty())
        op.vt(k, i) = conjugate(own.v[i][k]);
    }
  }
  return has_converged ? 0 : 2;
}

} // namespace mgpu::jacobi_impl

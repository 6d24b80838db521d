// The implicit QR iteration, on a real symmetric tridiagonal or upper bidiagonal matrix.
//
// All threads follow the scalar recurrence. The first stores it, behind a barrier that the others
// pass once they have read what it replaces. Each thread rotates its own rows of the vectors.
#pragma once

#include "kernels/lengths.hpp"

namespace mgpu {

// c f + s g = r, and c g - s f = 0.
template <class R> struct Rotation {
  R c, s, r;

  __device__ Rotation(R f, R g) {
    const Scale<R> scale = Scale<R>::to_middle(max(abs1(f), abs1(g)));
    const R x = f * scale.in, y = g * scale.in, size = square_root(x * x + y * y);
    c = g == 0 ? 1 : x / size;
    s = g == 0 ? 0 : y / size;
    r = g == 0 ? f : size * scale.out;
  }

  template <class Group, class T>
  __device__ void turn_columns(const Group &group, Matrix<T> z, Int k) const {
    for_each_index(group, 0, z.rows, [&](Offset i) {
      const T x = by_parts(z(i, k)), y = by_parts(z(i, k + 1));
      z(i, k) = x * c + y * s;
      z(i, k + 1) = y * c - x * s;
    });
  }
};

// The matrix, and the vectors on its two sides. Those that nobody wants have no rows.
template <class T> struct TwoDiagonals {
  using R = Real<T>;
  Vector<R> d, e;
  Matrix<T> left, right;

  __device__ TwoDiagonals part(Int first, Int order) const {
    return {d.part(first, order), e.part(first, order - 1), left.block(0, first, left.rows, order),
            right.block(0, first, right.rows, order)};
  }
  __device__ TwoDiagonals reversed() const {
    return {d.reversed(), e.reversed(), left.backwards(), right.backwards()};
  }

  __device__ bool is_negligible(Int k, R floor) const {
    constexpr R tolerance = Limits<R>::epsilon;
    const R size = abs1(e[k]), before = abs1(d[k]), after = abs1(d[k + 1]);
    return size <= floor || (size <= tolerance * max(before, after) &&
                             size <= tolerance * square_root(before) * square_root(after));
  }

  __device__ R largest() const {
    R size = abs1(d[0]);
    for (Int k = 1; k < d.size; ++k)
      size = larger(size, larger(abs1(d[k]), abs1(e[k - 1])));
    return size;
  }
};

// Calls sweep(block, upwards) on unreduced blocks until e is 0. Returns how many of its elements
// are not. The matrix is near the middle of the range, or not finite; then d becomes NaN.
template <class Group, class T, class Sweep>
__device__ Int iterate(const Group &group, const TwoDiagonals<T> &a, Sweep sweep) {
  using R = Real<T>;
  const Int n = a.d.size;
  const R size = a.largest();
  const bool is_hopeless = n > 1 && !is_finite(size);
  Int end = n, last_begin = n;
  bool upwards = false;
  for (Offset sweeps = 0; !is_hopeless && end > 1 && sweeps < Offset(30) * n;) {
    // Small values keep their relative accuracy for as long as that converges.
    const R floor = sweeps < Offset(10) * n ? Limits<R>::smallest_normal / Limits<R>::epsilon
                                            : size * Limits<R>::epsilon;
    Int begin = end - 1;
    while (begin > 0 && !a.is_negligible(begin - 1, floor))
      --begin;
    if (begin == end - 1) {
      --end;
      continue;
    }
    if (end <= last_begin) // a new block converges at its smaller end
      upwards = abs1(a.d[begin]) < abs1(a.d[end - 1]);
    last_begin = begin;
    sweep(a.part(begin, end - begin), upwards);
    if (group.rank() == 0 && begin > 0)
      a.e[begin - 1] = 0;
    group.sync();
    ++sweeps;
  }
  Int unconverged = is_hopeless ? n - 1 : 0;
  for (Int k = 0; !is_hopeless && k + 1 < end; ++k)
    unconverged += a.is_negligible(k, size * Limits<R>::epsilon) ? 0 : 1;
  group.sync();
  for_each_index(group, end - 1, n - 1, [&](Offset k) { a.e[k] = 0; });
  if (is_hopeless)
    for_each_index(group, 0, n, [&](Offset k) { a.d[k] = R(__builtin_nanf("")); });
  group.sync();
  return unconverged;
}

// Orders d so that no later value comes `before` an earlier one, and the vectors with it.
template <class Group, class T, class Before>
__device__ void sort(const Group &group, const TwoDiagonals<T> &a, Before before) {
  for (Int k = 0; k + 1 < a.d.size; ++k) {
    Int best = k;
    for (Int other = k + 1; other < a.d.size; ++other)
      best = before(a.d[other], a.d[best]) ? other : best;
    if (best == k)
      continue;
    group.sync();
    if (group.rank() == 0)
      swap(a.d[k], a.d[best]);
    for_each_index(group, 0, a.left.rows, [&](Offset i) { swap(a.left(i, k), a.left(i, best)); });
    for_each_index(group, 0, a.right.rows,
                   [&](Offset i) { swap(a.right(i, k), a.right(i, best)); });
    group.sync();
  }
  group.sync();
}

} // namespace mgpu

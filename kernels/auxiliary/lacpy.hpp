// Operations that treat each element of a band `a` alone.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// b = a as it is stored, or b += a.
template <class T> struct Lacpy {
  Band<const T> a;
  Matrix<T> b;
  bool adds = false;

  constexpr T &place(Offset i, Offset j) const { return b(i, j); }
  constexpr T value(Offset i, Offset j) const {
    const T x = by_parts(a.matrix(i, j)), old = adds ? by_parts(b(i, j)) : T(0);
    return select(adds, old + x, x);
  }
};

template <class T> struct Laset {
  Band<T> a;
  T off_diagonal, diagonal;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const { return select(i == j, diagonal, off_diagonal); }
};

// a *= factor. Where that is 0, a is not read.
template <class T> struct Rescale {
  T factor;
  Band<T> a;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const {
    return factor * (factor == T(0) ? T(0) : by_parts(a.matrix(i, j)));
  }
  constexpr void arrays(auto visit) { visit(a.matrix.data); }
  constexpr Int loose_threads() const { return a.matrix.row_stride == 1 ? a.rows() : a.cols(); }
};

static_assert(IsElementwise<Lacpy<float>> && IsElementwise<Laset<float>> &&
              IsElementwise<Rescale<float>> && IsLoose<Rescale<float>>);

} // namespace mgpu

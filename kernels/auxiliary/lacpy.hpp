// Operations that treat each element of a band `a` alone, in at(i, j).
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// b = a as it is stored, or b += a.
template <class T> struct Lacpy {
  Band<const T> a;
  Matrix<T> b;
  bool adds = false;

  constexpr void at(Offset i, Offset j) const {
    b(i, j) = adds ? b(i, j) + a.matrix(i, j) : by_parts(a.matrix(i, j));
  }
};

template <class T> struct Laset {
  Band<T> a;
  T off_diagonal, diagonal;

  constexpr void at(Offset i, Offset j) const {
    a.matrix(i, j) = select(i == j, diagonal, off_diagonal);
  }
};

// a *= factor. Where that is 0, a is not read.
template <class T> struct Rescale {
  T factor;
  Band<T> a;

  constexpr void at(Offset i, Offset j) const {
    a.matrix(i, j) = factor == T(0) ? T(0) : factor * a.matrix(i, j);
  }
  constexpr void arrays(auto visit) { visit(a.matrix.data); }
  constexpr Int loose_threads() const { return a.matrix.row_stride == 1 ? a.rows() : a.cols(); }
};

static_assert(IsElementwise<Lacpy<float>> && IsElementwise<Laset<float>> &&
              IsElementwise<Rescale<float>> && IsLoose<Rescale<float>>);

} // namespace mgpu

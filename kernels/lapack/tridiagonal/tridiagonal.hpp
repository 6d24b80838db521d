// Tridiagonal systems. In a group, one wave factors, and each right-hand side has a wave or thread.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

template <class T> struct Tridiagonal {
  T *below, *diagonal, *above;
  Int order;

  constexpr operator Tridiagonal<const T>() const { return {below, diagonal, above, order}; }
};

// LU with partial pivoting, which gives U a second superdiagonal. The info is the first zero pivot.
template <class T> struct Gttrf {
  Tridiagonal<T> a;
  T *second_above;
  Int *pivots;

  constexpr Offset breadth() const { return 1; }
};

template <class T> struct Gttrs {
  Transpose transpose;
  Tridiagonal<const T> lu;
  const T *second_above;
  const Int *pivots;
  Matrix<T> b;

  constexpr Offset breadth() const { return b.cols; }
};

// Eliminates in a and b together, and stops at a zero pivot. U's second superdiagonal replaces
// `below`.
template <class T> struct Gtsv {
  Tridiagonal<T> a;
  Matrix<T> b;

  constexpr Offset breadth() const { return b.cols; }
  constexpr void arrays(auto visit) { visit(a.below, a.diagonal, a.above, b.data); }
  constexpr Int order() const { return b.cols; }
};

// a = L D adjoint(L) for a positive definite a, whose `below` becomes that of the unit bidiagonal
// L. The info is the first pivot that is NaN or not positive.
template <class T> struct Pttrf {
  Vector<Real<T>> diagonal;
  Vector<T> below;

  constexpr Offset breadth() const { return 1; }
};

template <class T> struct Pttrs {
  Vector<const Real<T>> diagonal;
  Vector<const T> below;
  Matrix<T> b;

  constexpr Offset breadth() const { return b.cols; }
};

template <class T> struct Ptsv {
  Vector<Real<T>> diagonal;
  Vector<T> below;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    then(Pttrf<T>{diagonal, below});
    then(Pttrs<T>{diagonal, below, b});
  }
};

static_assert(HasOrder<Gtsv<float>>);

} // namespace mgpu

// Inverses in place and with no workspace. The info is the first zero on a triangle's diagonal.
#pragma once

#include "kernels/auxiliary/laswp.hpp"
#include "kernels/blas/level3/trsm.hpp"

namespace mgpu {

// The place of the first zero, counted from 1, or 0.
template <class T> struct FindZero {
  Vector<const T> x;

  constexpr Offset breadth() const { return x.size / 8; }
  constexpr void arrays(auto visit) { visit(x.data); }
  constexpr Int order() const { return x.size; }
};

// The inverse of a triangle that is not singular.
template <class T> struct InvertTriangle {
  Band<T> a;

  constexpr Offset breadth() const { return Offset(a.rows()) * a.cols() / 16; }
  constexpr void arrays(auto visit) { visit(a.matrix.data); }
  constexpr Int order() const { return a.rows(); }
};

// a = U L, from its upper and unit lower triangles. For a Hermitian product, U is the adjoint of L,
// which has a diagonal, and only the lower triangle is touched.
template <class T> struct MultiplyTriangles {
  Matrix<T> a;
  bool is_hermitian;

  constexpr Offset breadth() const { return Offset(a.rows) * a.cols / 16; }
  constexpr void arrays(auto visit) { visit(a.data); }
  constexpr Int order() const { return a.rows; }
};

template <class T> struct Trtri {
  Band<T> a;

  template <class Then> constexpr void steps(Then &then) const {
    if (!a.unit)
      then(FindZero<T>{a.matrix.diagonal()});
    then(InvertTriangle<T>{a});
  }
};

template <class T> struct Trtrs {
  Band<const T> a;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    if (!a.unit)
      then(FindZero<T>{a.matrix.diagonal()});
    solve<T>(then, a, b);
  }
};

// Method D of Du Croz and Higham (IMA J. Numer. Anal. 12, 1992), the one without workspace.
template <class T> struct Getri {
  Matrix<T> lu;
  const Int *pivots;

  constexpr void arrays(auto visit) { visit(lu.data, pivots); }

  template <class Then> constexpr void steps(Then &then) const {
    then(Trtri<T>{upper_triangle(lu)});
    then(InvertTriangle<T>{unit_lower_triangle(lu)});
    then(MultiplyTriangles<T>{lu, false});
    then(Laswp<T>::of_all_rows(Direction::backward, pivots, lu.transposed()));
  }
};

// From a Cholesky factor.
template <class T> struct Potri {
  Band<T> factor;

  template <class Then> constexpr void steps(Then &then) const {
    then(Trtri<T>{factor});
    then(MultiplyTriangles<T>{factor.as_lower().matrix, true});
  }
};

} // namespace mgpu

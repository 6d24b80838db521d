// QR by Householder reflectors, which are stored under R.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// How many threads a factorisation keeps busy, at a wave for each column.
constexpr Offset breadth_of_columns(Int rows, Int cols) { return Offset(cols) * min(rows, 32); }

template <class T> struct Geqrf {
  Matrix<T> a;
  Vector<T> taus;

  constexpr Offset breadth() const { return breadth_of_columns(a.rows, a.cols); }
  constexpr void arrays(auto visit) { visit(a.data, taus.data); }
  constexpr Int order() const { return max(a.rows, a.cols); }
};

// Replaces the reflectors by the first columns of Q.
template <class T> struct Orgqr {
  Matrix<T> a;
  Vector<const T> taus;

  constexpr Offset breadth() const { return breadth_of_columns(a.rows, a.cols); }
};

// c = op(Q) * c, or c * op(Q).
template <class T> struct Ormqr {
  Matrix<const T> reflectors;
  Vector<const T> taus;
  bool from_left, adjoint;
  Matrix<T> c;

  constexpr Offset breadth() const {
    return from_left ? breadth_of_columns(c.rows, c.cols) : c.rows;
  }
};

// The least-squares or minimum-norm solution of op(a) x = b, for an a of full rank. b has max(rows,
// cols) rows. The info is the first zero on the triangular factor's diagonal.
template <class T> struct Gels {
  bool adjoint;
  Matrix<T> a, b;

  constexpr Offset breadth() const {
    return breadth_of_columns(b.rows, max(min(a.rows, a.cols), b.cols));
  }
  constexpr void arrays(auto visit) { visit(a.data, b.data); }
  constexpr Int order() const { return max(b.rows, b.cols); }
};

static_assert(HasOrder<Geqrf<float>> && HasOrder<Gels<float>>);

} // namespace mgpu

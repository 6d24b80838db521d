// Eigenvalues of Hermitian matrices, in ascending order. If the iteration fails, the info is the
// number of off-diagonal elements that did not converge.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// Destroys the stored half of a, or with `wants_vectors` replaces all of a by the eigenvectors.
template <class T> struct Syev {
  Band<T> a;
  bool wants_vectors;
  Vector<Real<T>> values;
  Vector<T> workspace; // order - 1 elements or more, or none

  constexpr Offset breadth() const { return a.rows(); }
  constexpr void arrays(auto visit) { visit(a.matrix.data, values.data); }
  constexpr Int order() const { return a.rows(); }
};

// The three generalised problems, numbered as LAPACK's itype.
enum class Pencil : int { a_x_is_lambda_b_x = 1, a_b_x_is_lambda_x, b_a_x_is_lambda_x };

// With b = L adjoint(L): a = inverse(L) a inverse(adjoint(L)) for the first problem, and
// adjoint(L) a L for the others.
template <class T> struct Sygst {
  Pencil pencil;
  Band<T> a;
  Band<const T> factor;

  constexpr Offset breadth() const { return Offset(a.rows()) * a.cols() / 16; }
  constexpr void arrays(auto visit) { visit(a.matrix.data, factor.matrix.data); }
  constexpr Int order() const { return a.rows(); }
};

// Turns the standard problem's eigenvectors into the pencil's.
template <class T> struct PencilVectors {
  Pencil pencil;
  Band<const T> factor;
  Matrix<T> vectors;

  constexpr bool multiplies() const { return pencil == Pencil::b_a_x_is_lambda_x; }
  constexpr Offset breadth() const { return Offset(vectors.rows) * vectors.cols; }
  constexpr void arrays(auto visit) { visit(factor.matrix.data, vectors.data); }
  constexpr Int order() const { return vectors.rows; }
};

static_assert(HasOrder<Syev<float>> && HasOrder<Sygst<float>> && HasOrder<PencilVectors<float>>);

} // namespace mgpu

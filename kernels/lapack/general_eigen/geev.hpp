#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// The eigenvalues of a general matrix, which it destroys, and the left and right vectors unless
// those are empty. Each vector has norm 1, and its largest element is real. In a real matrix's
// conjugate pair, the value with the positive imaginary part comes first, and the two columns hold
// the parts of its vector. For an info i above 0, only the values after the i-th were found.
template <class T> struct Geev {
  Matrix<T> a;
  Vector<Real<T>> real, imaginary;
  Matrix<T> left, right;

  static constexpr Geev of_complex(Matrix<T> a, Vector<T> values, Matrix<T> left, Matrix<T> right) {
    return {a, real_parts(values), imaginary_parts(values), left, right};
  }

  constexpr bool wants_vectors() const { return !left.empty() || !right.empty(); }
  constexpr void arrays(auto visit) {
    visit(a.data, real.data, imaginary.data, left.data, right.data);
  }
  constexpr Int order() const { return a.rows; }
};

static_assert(HasOrder<Geev<float>>);

} // namespace mgpu

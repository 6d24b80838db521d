#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// a = u diag(values) vt, with the values in descending order. It destroys a. u and vt may each be
// empty, thin or square, and one of them may overwrite a. If the iteration fails, the info is the
// number of elements of the superdiagonal, `beside`, that did not converge.
template <class T> struct Gesvd {
  Matrix<T> a;
  Vector<Real<T>> values;
  Matrix<T> u, vt;
  // One element fewer than the values. It may be empty if no vectors are wanted, or if the shorter
  // ones are and have an array of their own.
  Vector<Real<T>> beside;

  // A wide matrix is handled as its transpose, which swaps u with transpose(vt).
  constexpr Gesvd as_tall() const {
    return a.rows >= a.cols
               ? *this
               : Gesvd{a.transposed(), values, vt.transposed(), u.transposed(), beside};
  }

  constexpr Offset breadth() const { return max(a.rows, a.cols); }
  constexpr void arrays(auto visit) { visit(a.data, values.data, u.data, vt.data, beside.data); }
  constexpr Int order() const { return max(a.rows, a.cols); }
};

static_assert(HasOrder<Gesvd<float>>);

} // namespace mgpu

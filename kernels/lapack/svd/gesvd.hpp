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
  Vector<Real<T>> beside; // one element fewer than the values

  constexpr Offset breadth() const { return max(a.rows, a.cols); }
  constexpr void arrays(auto visit) { visit(a.data, values.data, u.data, vt.data, beside.data); }
  constexpr Int order() const { return max(a.rows, a.cols); }
};

static_assert(HasOrder<Gesvd<float>>);

} // namespace mgpu

#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// a = u diag(values) vt, in descending order. It destroys a. u and vt may be empty, hold the
// vectors of all values, or be square; one of them may be the start of a. The info of an iteration
// that fails is the number of elements that it leaves in `beside`.
template <class T> struct Gesvd {
  Matrix<T> a;
  Vector<Real<T>> values;
  Matrix<T> u, vt;
  Vector<Real<T>> beside; // one element fewer than the values

  constexpr Offset breadth() const { return max(a.rows, a.cols); }
  constexpr void arrays(auto visit) { visit(a.data, values.data, u.data, vt.data, beside.data); }
  constexpr Int order() const { return max(a.rows, a.cols); }
};

} // namespace mgpu

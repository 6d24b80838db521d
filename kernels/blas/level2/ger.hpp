#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// a += alpha * x * transpose(y). With `twice`, as in syr2 and her2, the adjoint of that term is
// added too. A Hermitian diagonal comes out real. Where alpha is 0, nothing is touched.
template <class T> struct Ger {
  T alpha;
  Vector<const T> x, y;
  Band<T> a;
  Symmetry symmetry = Symmetry::none;
  bool twice = false;

  constexpr Offset breadth() const { return Offset(x.size) * y.size; }
};

} // namespace mgpu

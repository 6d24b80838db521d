#pragma once

#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

// y = alpha * a * x + beta * y. Where beta is 0, y is not read; where alpha is 0, a and x are not.
// An empty a leaves y alone.
template <class T> struct Gemv {
  T alpha;
  Band<const T> a;
  Symmetry symmetry;
  Vector<const T> x;
  T beta;
  Vector<T> y;

  constexpr Offset breadth() const { return Offset(y.size) * min(x.size / 16 + 1, 64); }
  constexpr void arrays(auto visit) { visit(a.matrix.data, x.data, y.data); }
  constexpr Int mixed_order(Offset count) const {
    return mixed_order_of_pass(Offset(x.size) * y.size, count);
  }
};

static_assert(IsMixable<Gemv<float>>);

} // namespace mgpu

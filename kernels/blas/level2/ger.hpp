#pragma once

#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

// a += alpha * x * transpose(y). With `twice`, as in syr2 and her2, the adjoint of that term is
// added too. A Hermitian diagonal comes out real. Where alpha is 0, nothing is touched.
template <class T> struct Ger {
  T alpha;
  Vector<const T> x, y;
  Band<T> a;
  Symmetry symmetry = Symmetry::none;
  bool twice = false;

  constexpr T updated(Offset i, Offset j, T old, bool both_terms) const {
    T sum = multiply_add(x.value(i), alpha * y.value(j), old);
    if (both_terms)
      sum = multiply_add(conjugate(y.value(i)), conjugate(alpha * x.value(j)), sum);
    return select(symmetry == Symmetry::hermitian && i == j, T(real_part(sum)), sum);
  }

  // Only general matrices come in batches.
  constexpr Matrix<T> output() const {
    return a.matrix.block(0, 0, alpha == T(0) ? 0 : a.rows(), a.cols());
  }
  constexpr T value(Offset i, Offset j) const {
    return multiply_add(x.value(i), alpha * y.value(j), by_parts(a.matrix(i, j)));
  }
  constexpr void arrays(auto visit) { visit(x.data, y.data, a.matrix.data); }
  constexpr Int loose_threads() const { return threads_for(a.matrix); }
  constexpr Int mixed_order(Offset count) const {
    return mixed_order_of_pass(Offset(a.rows()) * a.cols(), count);
  }
};

static_assert(IsPointwise<Ger<float>> && IsMixable<Ger<float>>);

} // namespace mgpu

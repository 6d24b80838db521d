// Scaled copies and sums of matrices. The output may be an input that has the same strides.
#pragma once

#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

// A factor of 1 keeps the bits, where a complex product would turn an infinity into NaN.
template <class T> constexpr T scaled_copy(T factor, T x) {
  return select(factor == T(1), x, factor * x);
}

// c = alpha * a + beta * b. A zero factor leaves its matrix unread.
template <class T> struct Geam {
  T alpha;
  Band<const T> a;
  T beta;
  Matrix<const T> b;
  Matrix<T> c;

  constexpr T &place(Offset i, Offset j) const { return c(i, j); }
  constexpr T value(Offset i, Offset j) const {
    const T x = alpha == T(0) ? T(0) : by_parts(a.matrix(i, j));
    const T y = beta == T(0) ? T(0) : by_parts(b(i, j));
    const T first = scaled_copy(alpha, a.matrix.as_read(x));
    return select(beta == T(0), first, first + scaled_copy(beta, b.as_read(y)));
  }
};

// c = diag(x) * a
template <class T> struct Dgmm {
  Band<const T> a;
  Vector<const T> x;
  Matrix<T> c;

  constexpr T &place(Offset i, Offset j) const { return c(i, j); }
  constexpr T value(Offset i, Offset j) const { return by_parts(x[i]) * by_parts(a.matrix(i, j)); }
  constexpr Matrix<T> output() const { return c; }
  constexpr void arrays(auto visit) { visit(a.matrix.data, x.data, c.data); }
  constexpr Int loose_threads() const { return threads_for(a.matrix); }
  constexpr Int mixed_order(Offset count) const {
    return mixed_order_of_pass(Offset(c.rows) * c.cols, count);
  }
};

static_assert(IsElementwise<Geam<float>> && IsElementwise<Dgmm<float>> &&
              IsPointwise<Dgmm<float>> && IsMixable<Dgmm<float>>);

} // namespace mgpu

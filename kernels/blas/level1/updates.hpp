// BLAS's operations that update vectors element by element.
#pragma once

#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

// y += alpha * x. Where alpha is 0, neither is touched.
template <class T> struct Axpy {
  T alpha;
  Vector<const T> x;
  Vector<T> y;

  constexpr Matrix<T> output() const {
    return as_matrix(y).block(0, 0, alpha == T(0) ? 0 : y.size, 1);
  }
  constexpr T value(Offset i, Offset /*j*/) const { return multiply_add(alpha, x[i], y[i]); }
  constexpr Offset breadth() const { return y.size; }
  constexpr void arrays(auto visit) { visit(x.data, y.data); }
  constexpr Int loose_threads() const { return threads_for(y.size); }
  constexpr Int mixed_order(Offset count) const { return mixed_order_of_pass(y.size, count); }
};

// y = alpha * x + beta * y. A zero factor leaves its vector unread.
template <class T> struct Axpby {
  T alpha;
  Vector<const T> x;
  T beta;
  Vector<T> y;

  constexpr Offset breadth() const { return y.size; }
};

// x *= alpha, which keeps a NaN even where alpha is 0. A real alpha scales each part alone.
template <class T> struct Scal {
  T alpha;
  bool is_real;
  Vector<T> x;

  constexpr Matrix<T> output() const {
    return as_matrix(x).block(0, 0, alpha == T(1) ? 0 : x.size, 1);
  }
  constexpr T value(Offset i, Offset /*j*/) const {
    return select(is_real, x[i] * real_part(alpha), x[i] * alpha);
  }
  constexpr Offset breadth() const { return x.size; }
  constexpr void arrays(auto visit) { visit(x.data); }
  constexpr Int loose_threads() const { return threads_for(x.size); }
  constexpr Int mixed_order(Offset count) const { return mixed_order_of_pass(x.size, count); }
};

template <class T> struct Copy {
  Vector<const T> x;
  Vector<T> y;

  constexpr Matrix<T> output() const { return as_matrix(y); }
  constexpr T value(Offset i, Offset /*j*/) const { return by_parts(x[i]); }
  constexpr Offset breadth() const { return y.size; }
  constexpr void arrays(auto visit) { visit(x.data, y.data); }
  constexpr Int loose_threads() const { return threads_for(y.size); }
  constexpr Int mixed_order(Offset count) const { return mixed_order_of_pass(y.size, count); }
};

template <class T> struct Swap {
  Vector<T> x, y;

  constexpr Offset breadth() const { return y.size; }
};

// The `param` array of rotm and rotmg. The flag tells which entries are implied, and not stored.
template <class R> struct ModifiedRotation {
  static constexpr R identity = -2, full = -1, unit_diagonal = 0, unit_off_diagonal = 1;
  R flag, h11, h21, h12, h22;
};

// (x, y) = (h11 x + h12 y, h21 x + h22 y)
template <class T> struct Rot {
  Vector<T> x, y;
  Real<T> h11, h12, h21, h22;

  static constexpr Rot modified(Vector<T> x, Vector<T> y, ModifiedRotation<T> h) {
    if (h.flag == h.identity)
      return {x.part(0, 0), y.part(0, 0), 1, 0, 0, 1};
    if (h.flag == h.unit_diagonal)
      return {x, y, 1, h.h12, h.h21, 1};
    return {x, y, h.h11, h.flag < 0 ? h.h12 : 1, h.flag < 0 ? h.h21 : -1, h.h22};
  }

  constexpr Offset breadth() const { return y.size; }
};

static_assert(IsPointwise<Axpy<float>> && IsPointwise<Scal<float>> && IsPointwise<Copy<float>>);
static_assert(IsMixable<Axpy<float>> && IsMixable<Scal<float>> && IsMixable<Copy<float>>);

} // namespace mgpu

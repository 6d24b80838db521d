#pragma once

#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

template <class T> struct RegisterGemm;

// c = alpha * a * b + beta * c. Where beta is 0, c is not read; where alpha is 0, a and b are not.
template <class T> struct Gemm {
  T alpha;
  Matrix<const T> a, b;
  T beta;
  Matrix<T> c;

  constexpr Int depth() const { return alpha == T(0) ? 0 : a.cols; }
  constexpr bool changes_nothing() const { return c.empty() || (depth() == 0 && beta == T(1)); }
  constexpr Gemm transposed() const {
    return {alpha, b.transposed(), a.transposed(), beta, c.transposed()};
  }
  constexpr RegisterGemm<T> in_registers() const { return {*this}; }
  constexpr void arrays(auto visit) { visit(a.data, b.data, c.data); }

  // A mixed batch has no split-K and no tiles in shared memory, which repay a launch for much work.
  constexpr Int mixed_order(Offset count) const {
    const double work = double(count) * c.rows * c.cols * depth();
    const bool is_light = depth() <= 1024 && (work <= 0x1p27 || min(c.rows, c.cols) <= 32);
    return is_light && !changes_nothing() ? max(c.rows, c.cols) : 0;
  }
};

// A Gemm by one thread, for sizes that the link knows to fit its registers.
template <class T> struct RegisterGemm {
  Gemm<T> op;
};

// c -= a * b
template <class T>
constexpr Gemm<T> subtract_product(Matrix<const T> a, Matrix<const T> b, Matrix<T> c) {
  return {T(-1), a, b, T(1), c};
}

static_assert(HasRegisterForm<Gemm<float>> && IsMixable<Gemm<float>>);

} // namespace mgpu

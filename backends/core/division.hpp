// Division with no needless overflow or underflow.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu {

// A power of two that scales x so that its reciprocal is finite and normal. It is 1 unless x is
// near underflow or overflow.
template <class T> __device__ Real<T> safe_scale(T x) {
  using L = Limits<Real<T>>;
  const Real<T> size = abs1(x);
  if (size < L::smallest_normal)
    return 4 / L::epsilon;
  return size > L::largest / 8 ? Real<T>(0.125) : Real<T>(1);
}

template <class R> __device__ R divide(R a, R b) { return a / b; }

// Smith's complex division, on operands scaled so that none of its sums overflows.
template <class R> __device__ Complex<R> divide(Complex<R> a, Complex<R> b) {
  const R a_scale = safe_scale(a), b_scale = safe_scale(b);
  a = a * a_scale;
  b = b * b_scale;
  if (abs1(b.re) < abs1(b.im)) {
    a = {a.im, -a.re};
    b = {b.im, -b.re};
  }
  const R ratio = b.im / b.re, denominator = b.re + b.im * ratio;
  const Complex<R> quotient{(a.re + a.im * ratio) / denominator,
                            (a.im - a.re * ratio) / denominator};
  return quotient * (b_scale / a_scale);
}

} // namespace mgpu

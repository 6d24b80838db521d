// C's complex * and /. By its Annex G a number with one infinite part is infinite, even if the
// other is NaN, and stays so where the plain formulas give two NaNs.
#pragma once

#include "kernels/libm/real.hpp"

namespace mgpu::libm {

template <class R> bool is_infinite(Complex<R> z) { return is_infinite(z.re) || is_infinite(z.im); }
template <class R> bool is_finite(Complex<R> z) { return is_finite(z.re) && is_finite(z.im); }
template <class R> bool is_all_nan(Complex<R> z) { return is_nan(z.re) && is_nan(z.im); }

// A finite number in the direction of z: an infinite z's parts become 1 or 0, and NaNs become 0.
template <class R> Complex<R> direction_of(Complex<R> z) {
  const bool infinite = is_infinite(z);
  const auto part = [infinite](R x) {
    return infinite || is_nan(x) ? copysign(R(is_infinite(x)), x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <class R> Complex<R> product(Complex<R> a, Complex<R> b) {
  const Complex<R> plain = a * b;
  if (is_all_nan(plain) && (is_infinite(a) || is_infinite(b)))
    return direction_of(a) * direction_of(b) * infinity<R>;
  return plain;
}

template <class R> Complex<R> quotient(Complex<R> a, Complex<R> b) {
  const Complex<R> plain = divide(a, b);
  if (!is_all_nan(plain)) [[likely]]
    return plain;
  if (b == Complex<R>(0))
    return a * copysign(infinity<R>, b.re);
  if (is_infinite(a) && is_finite(b))
    return direction_of(a) * conjugate(b) * infinity<R>;
  if (is_finite(a) && is_infinite(b))
    return a * R(0) * conjugate(direction_of(b));
  return plain;
}

} // namespace mgpu::libm

// math.h: the vendor's functions, and those that are an instruction or follow from others.
#pragma once

#include "backends/device/math.hpp"

#include <limits.h>

namespace mgpu::libm {

using vendor::acos, vendor::acosh, vendor::asin, vendor::asinh, vendor::atan, vendor::atan2,
    vendor::atanh, vendor::cbrt, vendor::cos, vendor::cosh, vendor::erf, vendor::erfc, vendor::exp,
    vendor::exp10, vendor::exp2, vendor::fdim, vendor::fmod, vendor::frexp, vendor::hypot,
    vendor::j0, vendor::ldexp, vendor::lgamma, vendor::log, vendor::log10, vendor::log2,
    vendor::logb, vendor::modf, vendor::pow, vendor::remainder, vendor::remquo, vendor::sin,
    vendor::sinh, vendor::tan, vendor::tanh, vendor::y0, vendor::y1;

template <class R> constexpr R infinity = R(__builtin_inf());
template <class R> constexpr R not_a_number = R(__builtin_nan(""));
template <class R> constexpr R half_pi = R(1.57079632679489661923);
template <class R> constexpr R ln2 = R(0.69314718055994530942);

template <class R> bool is_nan(R x) { return __builtin_isnan(x); }
template <class R> bool is_infinite(R x) { return __builtin_isinf(x); }
template <class R> bool is_finite(R x) { return __builtin_isfinite(x); }

template <class R> R fabs(R x) { return __builtin_elementwise_abs(x); }
template <class R> R ceil(R x) { return __builtin_elementwise_ceil(x); }
template <class R> R floor(R x) { return __builtin_elementwise_floor(x); }
template <class R> R trunc(R x) { return __builtin_elementwise_trunc(x); }
template <class R> R round(R x) { return __builtin_elementwise_round(x); }
template <class R> R rint(R x) { return __builtin_elementwise_rint(x); }
template <class R> R nearbyint(R x) { return rint(x); }
template <class R> R sqrt(R x) { return __builtin_elementwise_sqrt(x); }
template <class R> R copysign(R x, R y) { return __builtin_elementwise_copysign(x, y); }
template <class R> R fmin(R x, R y) { return __builtin_elementwise_min(x, y); }
template <class R> R fmax(R x, R y) { return __builtin_elementwise_max(x, y); }
template <class R> R fma(R x, R y, R z) { return __builtin_elementwise_fma(x, y, z); }

template <class R> R with_sign_of(R x, R result) {
  return vendor::loses_negative_zero && result == 0 ? copysign(result, x) : result;
}
template <class R> R expm1(R x) { return with_sign_of(x, vendor::expm1(x)); }
template <class R> R log1p(R x) { return with_sign_of(x, vendor::log1p(x)); }
template <class R> R j1(R x) { return with_sign_of(x, vendor::j1(x)); }
template <class R> R nextafter(R x, R y) {
  return with_sign_of(x == y ? y : x, vendor::nextafter(x, y));
}

template <class R> R tgamma(R x) {
  if (vendor::has_rough_gamma && sizeof(R) == sizeof(float) && x < 0)
    return R(vendor::tgamma(double(x)));
  return vendor::tgamma(x);
}

template <class R> long lrint(R x) { return long(rint(x)); }
template <class R> long lround(R x) { return long(round(x)); }
template <class R> long long llrint(R x) { return lrint(x); }
template <class R> long long llround(R x) { return lround(x); }

template <class R> void sincos(R x, R *sine, R *cosine) {
  const auto both = vendor::sincos(x);
  *sine = both.sine;
  *cosine = both.cosine;
}

// FP_ILOGB0 and FP_ILOGBNAN come from the host's math.h, where both are INT_MIN.
template <class R> int ilogb(R x) {
  if (x == 0 || is_nan(x))
    return INT_MIN;
  return is_infinite(x) ? INT_MAX : int(logb(x));
}

template <class R> R scalbn(R x, int n) { return ldexp(x, n); }
template <class R> R scalbln(R x, long n) {
  return ldexp(x, int(max<long>(INT_MIN, min<long>(n, INT_MAX))));
}

// The tag is ignored, since C leaves a NaN's payload to the implementation.
inline float nan(const char * /*tag*/) { return not_a_number<float>; }

// On a GPU, long double is double.
template <class R> R nexttoward(R x, long double y) {
  if (x == y || is_nan(y))
    return R(y);
  return nextafter(x, x < y ? infinity<R> : -infinity<R>);
}

// x^n for real and complex x, by repeated squaring.
template <class T> T integer_power(T x, long n) {
  T power = 1;
  for (unsigned long bits = n < 0 ? 0UL - n : n; bits != 0; bits /= 2, x = x * x)
    if (bits % 2 != 0)
      power = power * x;
  return n < 0 ? divide(T(1), power) : power;
}

} // namespace mgpu::libm

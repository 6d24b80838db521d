// What libm may ask of a target: the vendor's accurate functions, and the hardware's approximate
// ones. The header named by MGPU_MATH_HEADER defines these functions, and also:
//
//   MGPU_DOUBLE_SYMBOL(name)   the vendor's symbol for a function, as a string
//   MGPU_SINGLE_SYMBOL(name)
//   MGPU_SWAPPED_SYMBOL(name)  the same where the fast backend replaces the function
//   loses_negative_zero        whether expm1, log1p, j1 and nextafter may give +0 for -0
//   has_rough_gamma            whether tgammaf loses digits, or underflows early, below 0
#pragma once

#include "backends/core/division.hpp"

namespace mgpu::vendor {

template <class R> struct SineAndCosine {
  R sine, cosine;
};

template <class R> SineAndCosine<R> sincos(R x);
template <class R> R frexp(R x, int *exponent);
template <class R> R modf(R x, R *whole);
template <class R> R remquo(R x, R y, int *quotient);

// The hardware's approximations, of one or two instructions each. Subnormal arguments and results
// count as zero.
inline float approximate_sin(float x);
inline float approximate_cos(float x);
inline float approximate_exp2(float x);
inline float approximate_log2(float x);
inline float approximate_reciprocal(float x);

} // namespace mgpu::vendor

#include MGPU_MATH_HEADER

#define MGPU_BIND(name, single_symbol, ...)                                                        \
  [[gnu::const]] float name(float __VA_OPT__(, __VA_ARGS__(float))) asm(single_symbol(name));      \
  [[gnu::const]] double name(double __VA_OPT__(, __VA_ARGS__(double))) asm(                        \
      MGPU_DOUBLE_SYMBOL(name));
#define MGPU_SAME_TYPE(R) R
#define MGPU_INT(R) int
#define MGPU_UNARY(name) MGPU_BIND(name, MGPU_SINGLE_SYMBOL)
#define MGPU_BINARY(name) MGPU_BIND(name, MGPU_SINGLE_SYMBOL, MGPU_SAME_TYPE)
#define MGPU_SWAPPED(name) MGPU_BIND(name, MGPU_SWAPPED_SYMBOL)

namespace mgpu::vendor {

// clang-format off
MGPU_SWAPPED(sin) MGPU_SWAPPED(cos) MGPU_SWAPPED(tan)
MGPU_SWAPPED(exp) MGPU_SWAPPED(exp2) MGPU_SWAPPED(exp10)
MGPU_SWAPPED(log) MGPU_SWAPPED(log2) MGPU_SWAPPED(log10)
MGPU_BIND(pow, MGPU_SWAPPED_SYMBOL, MGPU_SAME_TYPE)
MGPU_UNARY(asin) MGPU_UNARY(acos) MGPU_UNARY(atan) MGPU_BINARY(atan2)
MGPU_UNARY(sinh) MGPU_UNARY(cosh) MGPU_UNARY(tanh)
MGPU_UNARY(asinh) MGPU_UNARY(acosh) MGPU_UNARY(atanh)
MGPU_UNARY(expm1) MGPU_UNARY(log1p) MGPU_UNARY(logb) MGPU_UNARY(cbrt) MGPU_BINARY(hypot)
MGPU_UNARY(erf) MGPU_UNARY(erfc) MGPU_UNARY(lgamma) MGPU_UNARY(tgamma)
MGPU_UNARY(j0) MGPU_UNARY(j1) MGPU_UNARY(y0) MGPU_UNARY(y1)
MGPU_BINARY(fdim) MGPU_BINARY(fmod) MGPU_BINARY(remainder) MGPU_BINARY(nextafter)
MGPU_BIND(ldexp, MGPU_SINGLE_SYMBOL, MGPU_INT)
// clang-format on

} // namespace mgpu::vendor

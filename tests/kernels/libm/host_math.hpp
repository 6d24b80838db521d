// The host's libm as the vendor's library, for backends/device/math.hpp.
#pragma once

#define MGPU_DOUBLE_SYMBOL(name) #name
#define MGPU_SINGLE_SYMBOL(name) #name "f"
#define MGPU_SWAPPED_SYMBOL MGPU_SINGLE_SYMBOL

#include <cmath>

namespace mgpu::vendor {

constexpr bool loses_negative_zero = false, has_rough_gamma = false;

template <class R> SineAndCosine<R> sincos(R x) { return {std::sin(x), std::cos(x)}; }
template <class R> R frexp(R x, int *exponent) { return std::frexp(x, exponent); }
template <class R> R modf(R x, R *whole) { return std::modf(x, whole); }
template <class R> R remquo(R x, R y, int *quotient) { return std::remquo(x, y, quotient); }

inline float approximate_sin(float x) { return std::sin(x); }
inline float approximate_cos(float x) { return std::cos(x); }
inline float approximate_exp2(float x) { return std::exp2(x); }
inline float approximate_log2(float x) { return std::log2(x); }
inline float approximate_reciprocal(float x) { return 1 / x; }

} // namespace mgpu::vendor

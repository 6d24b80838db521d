// The fast backend. docs/libm.md states its errors.
#pragma once

#include "kernels/libm/real.hpp"

namespace mgpu::libm::approximate {

constexpr float log2_of_e = 1.44269504088896340736F, log2_of_10 = 3.32192809488736234787F;
constexpr float log10_of_2 = 0.30102999566398119521F;

inline float sin(float x) { return vendor::approximate_sin(x); }
inline float cos(float x) { return vendor::approximate_cos(x); }
inline float tan(float x) { return sin(x) * vendor::approximate_reciprocal(cos(x)); }
inline void sincos(float x, float *sine, float *cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}

inline float exp2(float x) { return vendor::approximate_exp2(x); }
inline float exp(float x) { return exp2(x * log2_of_e); }
inline float exp10(float x) { return exp2(x * log2_of_10); }

inline float log2(float x) { return vendor::approximate_log2(x); }
inline float log(float x) { return log2(x) * ln2<float>; }
inline float log10(float x) { return log2(x) * log10_of_2; }

// A negative x keeps its integer powers.
inline float pow(float x, float y) {
  const bool is_integer = trunc(y) == y, is_odd = is_integer && trunc(y / 2) != y / 2;
  const float base = is_integer || is_infinite(x) ? fabs(x) : x;
  const float size = y == 0 || base == 1 ? 1 : exp2(y * log2(base));
  return is_odd ? copysign(size, x) : size;
}

} // namespace mgpu::libm::approximate

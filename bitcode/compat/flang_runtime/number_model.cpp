// exponent, fraction, spacing and their kin.
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace mgpu::flang {
namespace {

template <class R> constexpr int digits = sizeof(R) == 4 ? __FLT_MANT_DIG__ : __DBL_MANT_DIG__;
template <class R>
constexpr int least_exponent = sizeof(R) == 4 ? __FLT_MIN_EXP__ : __DBL_MIN_EXP__;

// A float's whole range fits a double's normal numbers, so it is rounded once.
template <class R> R scaled(R x, int64_t power) {
  constexpr int64_t beyond_range = 2200, step = 1000;
  const auto two_to = [](int64_t n) {
    return __builtin_bit_cast(double, uint64_t(n + 1023) << 52);
  };
  power = max(-beyond_range, min(power, beyond_range));
  double result = x * two_to(power % step);
  for (int64_t rest = power / step; rest != 0; rest -= rest > 0 ? 1 : -1)
    result *= two_to(rest > 0 ? step : -step);
  return R(result);
}

// Of a finite number.
int exponent_of(double x) {
  constexpr int shift = 64; // which makes a subnormal number normal
  const bool is_small = abs1(x) < 1;
  const auto bits = __builtin_bit_cast(uint64_t, is_small ? scaled(x, shift) : x);
  return x == 0 ? 0 : int(bits >> 52 & 0x7ff) - 1022 - (is_small ? shift : 0);
}

template <class R> R with_exponent(R x, int64_t exponent) {
  return __builtin_isfinite(x) ? scaled(x, max<int64_t>(exponent, INT32_MIN) - exponent_of(x))
                               : R(__builtin_nan(""));
}

template <class R> R spacing(R x) {
  constexpr int least = least_exponent<R> - 1;
  return __builtin_isfinite(x)
             ? scaled(R(1), x == 0 ? least : max(exponent_of(x) - digits<R>, least))
             : R(__builtin_nan(""));
}

} // namespace

#define MGPU_MODEL(R, kind)                                                                        \
  MGPU_FORTRAN(int32_t, Exponent##kind##_4)(R x) {                                                 \
    return __builtin_isfinite(x) ? exponent_of(x) : INT32_MAX;                                     \
  }                                                                                                \
  MGPU_FORTRAN(int64_t, Exponent##kind##_8)(R x) {                                                 \
    return __builtin_isfinite(x) ? exponent_of(x) : INT64_MAX;                                     \
  }                                                                                                \
  MGPU_FORTRAN(R, Fraction##kind)(R x) { return with_exponent(x, 0); }                             \
  MGPU_FORTRAN(R, SetExponent##kind)(R x, int64_t power) { return with_exponent(x, power); }       \
  MGPU_FORTRAN(R, Scale##kind)(R x, int64_t power) { return scaled(x, power); }                    \
  MGPU_FORTRAN(R, Spacing##kind)(R x) { return spacing(x); }                                       \
  MGPU_FORTRAN(R, RRSpacing##kind)(R x) { return with_exponent(abs1(x), digits<R>); }
MGPU_MODEL(float, 4)
MGPU_MODEL(double, 8)

// nearest raises IEEE flags, of which a kernel has none.
MGPU_FORTRAN(uint32_t, MapException)(uint32_t /*flags*/) { return 0; }
MGPU_FORTRAN(void, feraiseexcept)(uint32_t /*flags*/) {}

} // namespace mgpu::flang

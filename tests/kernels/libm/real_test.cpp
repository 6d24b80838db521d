// math.h against MPFR. The limits of the vendors' functions are the larger of NVIDIA's documented
// ones for the two precisions, and half an ulp, since those are from the rounded result.
#include "tests/kernels/libm/mpfr.hpp"

#include <climits>
#include <cmath>

namespace mgpu::test {
namespace {

template <class Compute>
Case unary(Function function, Compute compute, double limit, Range range = {}) {
  return {function, 1, 1, by_mpfr(compute), limit, range};
}
template <class Compute> Case binary(Function function, Compute compute, double limit) {
  return {function, 2, 1, by_mpfr(compute), limit};
}

Case lgamma_case() {
  const auto compute = [](mpfr_ptr result, mpfr_ptr x, mpfr_rnd_t mode) {
    int sign = 0;
    mpfr_lgamma(result, &sign, x, mode);
  };
  Case what = unary(function_lgamma, compute, 6.5, {-20, 20});
  // It has zeros between the negative integers, where it is a difference of two logarithms.
  what.scale = [](const Sample &sample, const Results &) -> Wide {
    return sample.in[0] < 0 ? std::max(1.0, std::lgamma(1 - sample.in[0])) : 0;
  };
  return what;
}

INSTANTIATE_TEST_SUITE_P(Rounded, Accuracy,
                         testing::ValuesIn(in_both_precisions({
                             unary(function_sin, mpfr_sin, 2.5),
                             unary(function_cos, mpfr_cos, 2.5),
                             unary(function_tan, mpfr_tan, 4.5),
                             {function_sincos, 1, 2, sine_and_cosine, 2.5},
                             unary(function_asin, mpfr_asin, 2.5, {-1, 1}),
                             unary(function_acos, mpfr_acos, 2.5, {-1, 1}),
                             unary(function_atan, mpfr_atan, 2.5),
                             binary(function_atan2, mpfr_atan2, 3.5),
                             unary(function_sinh, mpfr_sinh, 3.5),
                             unary(function_cosh, mpfr_cosh, 2.5),
                             unary(function_tanh, mpfr_tanh, 2.5),
                             unary(function_asinh, mpfr_asinh, 3.5),
                             unary(function_acosh, mpfr_acosh, 4.5, {1, 5}),
                             unary(function_atanh, mpfr_atanh, 3.5, {-1, 1}),
                             unary(function_exp, mpfr_exp, 2.5, {-110, 110}),
                             unary(function_exp2, mpfr_exp2, 2.5, {-160, 160}),
                             unary(function_exp10, mpfr_exp10, 2.5, {-50, 50}),
                             unary(function_expm1, mpfr_expm1, 1.5),
                             unary(function_log, mpfr_log, 1.5, {0, 4}),
                             unary(function_log2, mpfr_log2, 1.5, {0, 4}),
                             unary(function_log10, mpfr_log10, 2.5, {0, 4}),
                             unary(function_log1p, mpfr_log1p, 1.5, {-1, 3}),
                             binary(function_pow, mpfr_pow, 4.5),
                             unary(function_sqrt, mpfr_sqrt, 0.5),
                             unary(function_cbrt, mpfr_cbrt, 1.5),
                             binary(function_hypot, mpfr_hypot, 3.5),
                             binary(function_fdim, mpfr_dim, 0.5),
                             {function_fma, 3, 1, by_mpfr(mpfr_fma), 0.5},
                             unary(function_erf, mpfr_erf, 2.5, {-6, 6}),
                             unary(function_erfc, mpfr_erfc, 5.5, {-6, 28}),
                             lgamma_case(),
                             unary(function_tgamma, mpfr_gamma, 10.5, {-45, 45}),
                         })),
                         trial_name);

template <class Compute> Case to_long(Function function, Compute compute) {
  const auto without_negative_zero = [compute](const Sample &sample) {
    return Results{by_mpfr(compute)(sample)[0] + 0};
  };
  Case what = {function, 1, 1, without_negative_zero, 0};
  what.has_any_value = [](const Sample &, const Results &exact) {
    return !(std::abs(exact[0]) < 0x1p63);
  };
  return what;
}

template <class Compute> Case extremum(Function function, Compute compute) {
  Case what = binary(function, compute, 0);
  what.has_any_sign = [](const Sample &sample, const Results &) {
    return sample.in[0] == sample.in[1];
  };
  return what;
}

Case times_power(Function function, long largest) {
  const auto reference = [](const Sample &sample) {
    Number result;
    mpfr_mul_2si(result, Number(sample.in[0]), std::clamp(sample.n, -9999L, 9999L), nearest);
    return Results{result.wide()};
  };
  Case what = {function, 1, 1, reference, 0.5};
  what.adjust = [largest](Sample &sample, bool in_single_precision, std::mt19937_64 &random) {
    const long size = random() % 4 ? long(random() % (in_single_precision ? 300 : 2200)) : largest;
    sample.n = random() % 2 ? size : -size;
  };
  return what;
}

Case remquo_case() {
  const auto reference = [](const Sample &sample) {
    Number rest;
    long quotient = 0;
    mpfr_remquo(rest, &quotient, Number(sample.in[0]), Number(sample.in[1]), nearest);
    // Beside a NaN, any quotient will do.
    return Results{rest.wide(), std::isnan(rest.wide()) ? sample.out[1] : Wide(quotient % 8)};
  };
  return {function_remquo, 2, 2, reference, 0};
}

Results fraction_and_exponent(const Sample &sample) {
  Number fraction;
  mpfr_exp_t exponent = 0;
  mpfr_frexp(&exponent, fraction, Number(sample.in[0]), nearest);
  return {fraction.wide(), std::isfinite(sample.in[0]) ? Wide(exponent) : sample.out[1]};
}

Results fraction_and_whole(const Sample &sample) {
  Number whole, fraction;
  mpfr_modf(whole, fraction, Number(sample.in[0]), nearest);
  return {fraction.wide(), whole.wide()};
}

// MPFR has no such functions of a format's bits.
Results host_logb(const Sample &sample) { return {std::logb(sample.in[0])}; }
Results host_ilogb(const Sample &sample) { return {Wide(std::ilogb(sample.in[0]))}; }
template <class R> Results host_nextafter(const Sample &sample) {
  return {std::nextafter(R(sample.in[0]), R(sample.in[1]))};
}

INSTANTIATE_TEST_SUITE_P(Exact, Accuracy,
                         testing::ValuesIn(in_both_precisions({
                             unary(function_ceil, mpfr_rint_ceil, 0),
                             unary(function_floor, mpfr_rint_floor, 0),
                             unary(function_trunc, mpfr_rint_trunc, 0),
                             unary(function_round, mpfr_rint_round, 0),
                             unary(function_rint, mpfr_rint, 0),
                             unary(function_nearbyint, mpfr_rint, 0),
                             to_long(function_lrint, mpfr_rint),
                             to_long(function_llrint, mpfr_rint),
                             to_long(function_lround, mpfr_rint_round),
                             to_long(function_llround, mpfr_rint_round),
                             unary(function_fabs, mpfr_abs, 0),
                             binary(function_copysign, mpfr_copysign, 0),
                             extremum(function_fmax, mpfr_max),
                             extremum(function_fmin, mpfr_min),
                             binary(function_fmod, mpfr_fmod, 0),
                             binary(function_remainder, mpfr_remainder, 0),
                             remquo_case(),
                             {function_logb, 1, 1, host_logb, 0},
                             {function_ilogb, 1, 1, host_ilogb, 0},
                             {function_frexp, 1, 2, fraction_and_exponent, 0},
                             {function_modf, 1, 2, fraction_and_whole, 0},
                             times_power(function_ldexp, INT_MAX),
                             times_power(function_scalbn, INT_MAX),
                             times_power(function_scalbln, 1L << 40),
                         })),
                         trial_name);

INSTANTIATE_TEST_SUITE_P(
    Neighbour, Accuracy,
    testing::Values(Trial{{function_nextafter, 2, 1, host_nextafter<double>, 0}, false},
                    Trial{{function_nextafter, 2, 1, host_nextafter<float>, 0}, true}),
    trial_name);

} // namespace
} // namespace mgpu::test

// The fast backend against MPFR, on the ranges and with the limits that docs/libm.md states.
#include "tests/kernels/libm/mpfr.hpp"

#include <cmath>

namespace mgpu::test {
namespace {

Wide one(const Sample & /*sample*/, const Results & /*exact*/) { return 1; }

template <class Compute>
Trial fast(Function function, Compute compute, double low, double high, double limit,
           decltype(Case::scale) scale = nullptr) {
  return {{function, 1, 1, by_mpfr(compute), limit, {low, high, false}, std::move(scale)}, true};
}

// With a base from 1/8 to 8 in size, and an exponent that is an integer half of the time.
Trial pow_trial() {
  Case what = {function_pow, 2, 1, by_mpfr(mpfr_pow), 80, {-8, 8, false}};
  what.adjust = [](Sample &sample, bool, std::mt19937_64 &random) {
    sample.in[0] = std::copysign(std::max(0.125, std::abs(sample.in[0])), sample.in[0]);
    sample.in[1] = random() % 2 ? sample.in[1] : std::round(sample.in[1]);
  };
  return {what, true};
}

INSTANTIATE_TEST_SUITE_P(
    Fast, Accuracy,
    testing::Values(
        fast(function_sin, mpfr_sin, -M_PI, M_PI, 8, one),
        fast(function_cos, mpfr_cos, -M_PI, M_PI, 8, one),
        Trial{{function_sincos, 1, 2, sine_and_cosine, 8, {-M_PI, M_PI, false}, one}, true},
        fast(function_tan, mpfr_tan, -1, 1, 20, one), fast(function_exp, mpfr_exp, -20, 20, 28),
        fast(function_exp2, mpfr_exp2, -20, 20, 2.5), fast(function_exp10, mpfr_exp10, -8, 8, 28),
        fast(function_log, mpfr_log, 0, 100, 3.5, one),
        fast(function_log2, mpfr_log2, 0, 100, 3.5, one),
        fast(function_log10, mpfr_log10, 0, 100, 3.5, one), pow_trial()),
    trial_name);

} // namespace
} // namespace mgpu::test

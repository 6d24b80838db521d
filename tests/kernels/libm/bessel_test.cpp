// The Bessel functions against MPFR, up to |x| = 8 and beyond it.
#include "tests/kernels/libm/mpfr.hpp"

#include <cmath>

namespace mgpu::test {
namespace {

using Compute = int (*)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t);
constexpr long any_order = -1; // from -50 to 50

// Beyond its order a function swings through zero, and errors are relative to the swing.
Wide amplitude(const Sample &sample, const Results & /*exact*/) {
  const double x = std::abs(sample.in[0]);
  return x > std::max(0.5, std::abs(double(sample.n))) ? 1 / std::sqrt(x) : 0;
}

Case bessel(Function function, Compute compute, long order, bool is_far) {
  const auto reference = [compute](const Sample &sample) {
    Number result;
    // With a negative order and a large x, MPFR runs out of memory.
    compute(result, std::abs(sample.n), Number(sample.in[0]), nearest);
    return Results{sample.n % 2 < 0 ? -result.wide() : result.wide()};
  };
  const double edge = is_far ? 100 : 8;
  // A step of the recurrence may add two ulps.
  Case what = {function, 1, 1, reference, order == any_order ? 100 : 9.5, {-edge, edge}, amplitude};
  what.adjust = [=](Sample &sample, bool /*in_single_precision*/, std::mt19937_64 &random) {
    sample.n = order == any_order ? long(random() % 101) - 50 : order;
    double &x = sample.in[0];
    if (std::isfinite(x) && (std::abs(x) > 8) != is_far)
      x = is_far ? float(x + std::copysign(9, x)) : std::fmod(x, 8);
  };
  what.has_any_sign = [](const Sample &sample, const Results &) {
    return std::isinf(sample.in[0]);
  };
  return what;
}

std::vector<Trial> trials(bool is_far) {
  std::vector<Trial> all = in_both_precisions({
      bessel(function_j0, mpfr_jn, 0, is_far),
      bessel(function_j1, mpfr_jn, 1, is_far),
      bessel(function_jn, mpfr_jn, any_order, is_far),
      bessel(function_y0, mpfr_yn, 0, is_far),
      bessel(function_y1, mpfr_yn, 1, is_far),
      bessel(function_yn, mpfr_yn, any_order, is_far),
  });
  if (!is_far || !has_libdevice)
    return all;
  // There NVIDIA documents only an absolute error, which the recurrence then carries along.
  for (auto &[what, in_single_precision] : all) {
    const bool recurs = what.function == function_jn || what.function == function_yn;
    what.limit = (in_single_precision ? 2.2e-6 / 0x1p-23 : 5e-12 / 0x1p-52) * (recurs ? 10 : 1);
    what.scale = [](const Sample &, const Results &) -> Wide { return 1; };
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Bessel, Accuracy, testing::ValuesIn(trials(false)), trial_name);
INSTANTIATE_TEST_SUITE_P(BesselBeyond8, Accuracy, testing::ValuesIn(trials(true)), trial_name);

} // namespace
} // namespace mgpu::test

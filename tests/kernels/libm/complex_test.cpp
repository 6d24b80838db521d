// complex.h against MPC, which is MPFR for complex numbers. At the ends of the range MPC can take
// minutes, so there the reference is the host's libm in long double.
#include "tests/kernels/libm/mpfr.hpp"

#include <cmath>
#include <complex.h>
#include <mpc.h>

namespace mgpu::test {
namespace {

using WideComplex = _Complex long double;

WideComplex argument(const Sample &sample, int which = 0) {
  return __builtin_complex(Wide(sample.in[2 * which]), Wide(sample.in[2 * which + 1]));
}
Results parts(WideComplex z) { return {__real__ z, __imag__ z}; }

bool is_moderate(const Sample &sample, int arguments) {
  return std::all_of(sample.in, sample.in + arguments,
                     [](double x) { return std::abs(x) > 1e-20 && std::abs(x) < 100; });
}

template <class Compute> Results by_mpc(Compute compute, const Sample &sample) {
  mpc_t result, z, w;
  for (mpc_ptr each : {result, z, w})
    mpc_init2(each, precision);
  mpc_set_d_d(z, sample.in[0], sample.in[1], MPC_RNDNN);
  mpc_set_d_d(w, sample.in[2], sample.in[3], MPC_RNDNN);
  if constexpr (requires { compute(result, z, MPC_RNDNN); })
    compute(result, z, MPC_RNDNN);
  else
    compute(result, z, w, MPC_RNDNN);
  const Results found = {mpfr_get_ld(mpc_realref(result), nearest),
                         mpfr_get_ld(mpc_imagref(result), nearest)};
  for (mpc_ptr each : {result, z, w})
    mpc_clear(each);
  return found;
}

// Annex G leaves signs open only beside a NaN, or where both parts are infinite.
bool has_open_sign(const Sample &sample, const Results &exact) {
  return std::isnan(sample.in[0] + sample.in[1]) || std::isnan(exact[0]) || std::isnan(exact[1]) ||
         (std::isinf(sample.in[0]) && std::isinf(sample.in[1]));
}

// Each part has its own error. A function is up to four of the real ones, hence the limit.
template <class Compute>
Case unary(Function function, Compute compute, WideComplex (*host)(WideComplex),
           double limit = 12) {
  const auto reference = [=](const Sample &sample) {
    return is_moderate(sample, 2) ? by_mpc(compute, sample) : parts(host(argument(sample)));
  };
  Case what = {function, 2, 2, reference, limit, {-3, 3}};
  what.has_any_sign = has_open_sign;
  // Cancellation is worst on the unit circle.
  what.adjust = [](Sample &sample, bool in_single_precision, std::mt19937_64 &random) {
    if (is_moderate(sample, 2) && random() % 4 == 0) {
      const double angle = sample.in[0];
      sample.in[0] = in_single_precision ? float(std::cos(angle)) : std::cos(angle);
      sample.in[1] = in_single_precision ? float(std::sin(angle)) : std::sin(angle);
    }
  };
  return what;
}

template <class Compute> Case to_real(Function function, Compute compute, double limit) {
  return {function, 2, 1, by_mpfr(compute), limit};
}

Wide modulus(const Sample & /*sample*/, const Results &exact) {
  return std::hypot(exact[0], exact[1]);
}

// An error in w log z is a relative one in the result, so the arguments are small.
Case cpow_case() {
  const auto reference = [](const Sample &sample) { return by_mpc(mpc_pow, sample); };
  return {function_cpow, 4, 2, reference, 40, {-2, 2, false}, modulus};
}

Results product(const Sample &sample) { return parts(argument(sample) * argument(sample, 1)); }
Results quotient(const Sample &sample) { return parts(argument(sample) / argument(sample, 1)); }

// Errors are relative to the modulus. Where that overflows, a part may be anything.
template <class R, class Compute>
Trial operation(Function function, Compute compute, Results (*host)(const Sample &), double limit) {
  const auto reference = [=](const Sample &sample) {
    return is_moderate(sample, 4) ? by_mpc(compute, sample) : host(sample);
  };
  Case what = {function, 4, 2, reference, limit, {}, modulus};
  what.has_any_sign = [](const Sample &, const Results &exact) { return modulus({}, exact) == 0; };
  what.has_any_value = [](const Sample &sample, const Results &exact) {
    const bool is_infinite = std::isinf(sample.out[0]) || std::isinf(sample.out[1]);
    return is_infinite && modulus(sample, exact) >= std::numeric_limits<R>::max();
  };
  return {what, sizeof(R) == sizeof(float)};
}

INSTANTIATE_TEST_SUITE_P(
    Complex, Accuracy,
    testing::ValuesIn(in_both_precisions({
        unary(function_csin, mpc_sin, csinl),
        unary(function_ccos, mpc_cos, ccosl),
        unary(function_ctan, mpc_tan, ctanl),
        unary(function_casin, mpc_asin, casinl),
        unary(function_cacos, mpc_acos, cacosl),
        unary(function_catan, mpc_atan, catanl),
        unary(function_csinh, mpc_sinh, csinhl),
        unary(function_ccosh, mpc_cosh, ccoshl),
        unary(function_ctanh, mpc_tanh, ctanhl),
        unary(function_casinh, mpc_asinh, casinhl),
        unary(function_cacosh, mpc_acosh, cacoshl),
        unary(function_catanh, mpc_atanh, catanhl),
        unary(function_cexp, mpc_exp, cexpl),
        unary(function_clog, mpc_log, clogl),
        unary(function_csqrt, mpc_sqrt, csqrtl),
        unary(function_conj, mpc_conj, conjl, 0),
        unary(function_cproj, mpc_proj, cprojl, 0),
        cpow_case(),
        to_real(function_cabs, mpfr_hypot, 3.5),
        to_real(
            function_carg,
            [](mpfr_ptr to, mpfr_ptr x, mpfr_ptr y, mpfr_rnd_t mode) {
              mpfr_atan2(to, y, x, mode);
            },
            3.5),
        {function_creal, 2, 1, [](const Sample &sample) { return Results{sample.in[0]}; }, 0},
        {function_cimag, 2, 1, [](const Sample &sample) { return Results{sample.in[1]}; }, 0},
    })),
    trial_name);

INSTANTIATE_TEST_SUITE_P(Operator, Accuracy,
                         testing::Values(operation<double>(function_product, mpc_mul, product, 2.5),
                                         operation<float>(function_product, mpc_mul, product, 2.5),
                                         operation<double>(function_quotient, mpc_div, quotient, 5),
                                         operation<float>(function_quotient, mpc_div, quotient, 5)),
                         trial_name);

} // namespace
} // namespace mgpu::test

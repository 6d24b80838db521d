// MPFR's functions as references.
#pragma once

#include "tests/kernels/libm/measure.hpp"

#include <mpfr.h>

namespace mgpu::test {

constexpr mpfr_rnd_t nearest = MPFR_RNDN;
constexpr mpfr_prec_t precision = std::numeric_limits<Wide>::digits;

class Number {
public:
  explicit Number(double x = 0) {
    mpfr_init2(value_, precision);
    mpfr_set_d(value_, x, nearest);
  }
  Number(const Number &) = delete;
  Number &operator=(const Number &) = delete;
  ~Number() { mpfr_clear(value_); }

  operator mpfr_ptr() { return value_; }
  Wide wide() const { return mpfr_get_ld(value_, nearest); }

private:
  mpfr_t value_;
};

// For an MPFR function of one, two or three numbers.
template <class Compute> auto by_mpfr(Compute compute) {
  return [compute](const Sample &sample) {
    Number result, x(sample.in[0]), y(sample.in[1]), z(sample.in[2]);
    if constexpr (requires { compute(result, x, nearest); })
      compute(result, x, nearest);
    else if constexpr (requires { compute(result, x, y, nearest); })
      compute(result, x, y, nearest);
    else
      compute(result, x, y, z, nearest);
    return Results{result.wide()};
  };
}

inline Results sine_and_cosine(const Sample &sample) {
  return {by_mpfr(mpfr_sin)(sample)[0], by_mpfr(mpfr_cos)(sample)[0]};
}

} // namespace mgpu::test

// complex.h, with the branch cuts, signed zeros and infinities of C's Annex G. The inverse
// functions follow Kahan, "Branch Cuts for Complex Elementary Functions" (1987).
#pragma once

#include "kernels/libm/complex_arithmetic.hpp"

namespace mgpu::libm {

// The largest integer whose exponential is finite.
template <class R> constexpr R exp_limit = sizeof(R) == sizeof(double) ? 709 : 88;
// Above this, adding 1 changes nothing.
template <class R> constexpr R huge = 1 / Limits<R>::epsilon;

template <class R> Complex<R> times_i(Complex<R> z) { return {-z.im, z.re}; }
template <class R> Complex<R> over_i(Complex<R> z) { return {z.im, -z.re}; }
template <class R> R larger_part(Complex<R> z) { return fmax(fabs(z.re), fabs(z.im)); }

template <class R> R creal(Complex<R> z) { return z.re; }
template <class R> R cimag(Complex<R> z) { return z.im; }
template <class R> R cabs(Complex<R> z) { return hypot(z.re, z.im); }
template <class R> R carg(Complex<R> z) { return atan2(z.im, z.re); }
template <class R> Complex<R> conj(Complex<R> z) { return conjugate(z); }
template <class R> Complex<R> cproj(Complex<R> z) {
  return is_infinite(z) ? Complex<R>(infinity<R>, copysign(R(0), z.im)) : z;
}

// z * e^x * scale. The exponential is applied in steps, since a small part of z keeps the product
// finite long after e^x overflows.
template <class R> Complex<R> times_exp(Complex<R> z, R x, R scale = 1) {
  for (int step = 0; step < 2 && x > exp_limit<R>; ++step) {
    z = z * (exp(exp_limit<R>) * scale);
    x -= exp_limit<R>;
    scale = 1;
  }
  return z * (exp(x) * scale);
}

template <class R> Complex<R> cexp(Complex<R> z) {
  const auto [x, y] = z;
  if (is_infinite(x) && !is_finite(y))
    return x < 0 ? Complex<R>(0, copysign(R(0), y)) : Complex<R>(x, not_a_number<R>);
  const auto [sine, cosine] = vendor::sincos(y);
  const Complex<R> result = times_exp<R>({cosine, sine}, x);
  return {result.re, y == 0 ? y : result.im};
}

// {a cosh x, b sinh x}
template <class R> Complex<R> times_cosh_and_sinh(R a, R b, R x) {
  if (fabs(x) > exp_limit<R>)
    return times_exp<R>({a, x < 0 ? -b : b}, fabs(x), 0.5);
  return {a * cosh(x), b * sinh(x)};
}

template <class R> Complex<R> ccosh(Complex<R> z) {
  const auto [x, y] = z;
  if (!is_finite(y))
    return {is_infinite(x) ? infinity<R> : not_a_number<R>, x == 0 ? x : not_a_number<R>};
  const auto [sine, cosine] = vendor::sincos(y);
  const Complex<R> result = times_cosh_and_sinh(cosine, sine, x);
  return {result.re, y == 0 ? y * copysign(R(1), x) : result.im};
}

template <class R> Complex<R> csinh(Complex<R> z) {
  const auto [x, y] = z;
  if (!is_finite(y))
    return {x == 0 || is_infinite(x) ? x : not_a_number<R>, not_a_number<R>};
  const auto [sine, cosine] = vendor::sincos(y);
  const auto [im, re] = times_cosh_and_sinh(sine, cosine, x);
  return {re, y == 0 ? y : im};
}

template <class R> Complex<R> ctanh(Complex<R> z) {
  const auto [x, y] = z;
  if (!is_finite(y)) {
    if (is_infinite(x))
      return {copysign(R(1), x), copysign(R(0), y)};
    return {x == 0 ? x : not_a_number<R>, not_a_number<R>};
  }
  const auto [sine, cosine] = vendor::sincos(y);
  if (fabs(x) > 20) { // tanh x rounds to 1
    const R decay = exp(-fabs(x));
    return {copysign(R(1), x), 4 * sine * cosine * decay * decay};
  }
  const R rising = sinh(x), denominator = rising * rising + cosine * cosine;
  return {rising * cosh(x) / denominator, y == 0 ? y : sine * cosine / denominator};
}

template <class R> Complex<R> ccos(Complex<R> z) { return ccosh(times_i(z)); }
template <class R> Complex<R> csin(Complex<R> z) { return over_i(csinh(times_i(z))); }
template <class R> Complex<R> ctan(Complex<R> z) { return over_i(ctanh(times_i(z))); }

// A power of two whose square scales z so that |z| + |Re z| neither overflows nor is subnormal.
template <class R> R root_of_scale(Complex<R> z) {
  const R size = larger_part(z);
  if (size < 4 * Limits<R>::smallest_normal)
    return 4 * huge<R>;
  return size > Limits<R>::largest / 4 ? R(0.5) : R(1);
}

template <class R> Complex<R> csqrt(Complex<R> z) {
  const auto [x, y] = z;
  if (is_infinite(y))
    return {infinity<R>, y};
  if (z == Complex<R>(0))
    return {0, y};
  const R root = root_of_scale(z);
  const Complex<R> scaled = z * (root * root);
  const R large = sqrt((fabs(scaled.re) + cabs(scaled)) / 2) * (1 / root);
  const R small = fabs(y) / (2 * large);
  return x < 0 ? Complex<R>(small, copysign(large, y)) : Complex<R>(large, copysign(small, y));
}

// The result of an error-free transformation: value + error is exact.
template <class R> struct Exact {
  R value, error;
};
template <class R> Exact<R> exact_square(R x) {
  const R square = x * x;
  return {square, fma(x, x, -square)};
}
template <class R> Exact<R> exact_sum(R a, R b) {
  const R sum = a + b, part_of_b = sum - a;
  return {sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

// |z|^2 - 1, with all its digits near the unit circle.
template <class R> R norm_minus_one(Complex<R> z) {
  const Exact<R> large = exact_square(larger_part(z));
  const Exact<R> small = exact_square(fmin(fabs(z.re), fabs(z.im)));
  const Exact<R> first = exact_sum(large.value, R(-1)), high = exact_sum(first.value, small.value);
  const Exact<R> low = exact_sum(large.error, small.error);
  return (high.value + low.value) + (first.error + high.error + low.error);
}

template <class R> R log_of_modulus(Complex<R> z) {
  if (is_finite(z) && larger_part(z) > R(0.5) && larger_part(z) < 2)
    return log1p(norm_minus_one(z)) / 2;
  const R root = root_of_scale(z), scale = root * root;
  return log(cabs(z * scale)) - logb(scale) * ln2<R>;
}

template <class R> Complex<R> clog(Complex<R> z) { return {log_of_modulus(z), carg(z)}; }

template <class R> Complex<R> cpow(Complex<R> z, Complex<R> w) {
  if (w == Complex<R>(0))
    return 1;
  if (z == Complex<R>(0) && w.re > 0)
    return 0;
  return cexp(product(w, clog(z)));
}

// The real parts of asin z and acos z, and the imaginary part of asin z, which acos z negates.
template <class R> struct Arcs {
  R sine, cosine, imaginary;
};

template <class R> Arcs<R> arcs_of(Complex<R> z) {
  const auto [x, y] = z;
  if (larger_part(z) > huge<R>)
    return {atan2(x, fabs(y)), atan2(fabs(y), x), copysign(log_of_modulus(z) + ln2<R>, y)};
  if (x == 0 && is_nan(y))
    return {x, half_pi<R>, y};
  const Complex<R> minus = csqrt<R>({1 - x, -y}), plus = csqrt<R>({1 + x, y});
  return {atan2(x, minus.re * plus.re - minus.im * plus.im), 2 * atan2(minus.re, plus.re),
          asinh(minus.re * plus.im - minus.im * plus.re)};
}

template <class R> Complex<R> casin(Complex<R> z) {
  const Arcs<R> arcs = arcs_of(z);
  return {arcs.sine, arcs.imaginary};
}
template <class R> Complex<R> cacos(Complex<R> z) {
  const Arcs<R> arcs = arcs_of(z);
  return {arcs.cosine, -arcs.imaginary};
}
template <class R> Complex<R> casinh(Complex<R> z) { return over_i(casin(times_i(z))); }
template <class R> Complex<R> cacosh(Complex<R> z) {
  const Arcs<R> arcs = arcs_of(z);
  return {fabs(arcs.imaginary), copysign(arcs.cosine, z.im)};
}

template <class R> Complex<R> catanh_in_first_quadrant(R x, R y) {
  if (fmax(x, y) > huge<R>) { // 1/z + i pi/2
    const R half_modulus = hypot(x / 2, y / 2);
    return {is_infinite(half_modulus) ? 0 : x / 4 / half_modulus / half_modulus,
            is_nan(y) ? y : half_pi<R> + (is_nan(x) && is_finite(y) ? x : 0)};
  }
  if (x == 1 && y < Limits<R>::epsilon) // y^2 may underflow
    return {(ln2<R> - log(y)) / 2, y == 0 ? y : half_pi<R> / 2};
  const R gap = 1 - x;
  return {x == 0 ? x : log1p(4 * x / (gap * gap + y * y)) / 4,
          atan2(2 * y, gap * (1 + x) - y * y) / 2};
}

template <class R> Complex<R> catanh(Complex<R> z) {
  const Complex<R> result = catanh_in_first_quadrant(fabs(z.re), fabs(z.im));
  return {copysign(result.re, z.re), copysign(result.im, z.im)};
}
template <class R> Complex<R> catan(Complex<R> z) { return over_i(catanh(times_i(z))); }

} // namespace mgpu::libm

/* Every function of libm, and how to apply it to a sample. For C and C++. */
#pragma once

/* In single precision, the same numbers as floats. */
struct Sample {
  double in[4];
  long n;
  double out[2];
};

/* clang-format off */
#define EACH_FUNCTION(X)                                                                           \
  X(unary, sin) X(unary, cos) X(unary, tan) X(two_results, sincos)                                 \
  X(unary, asin) X(unary, acos) X(unary, atan) X(binary, atan2)                                    \
  X(unary, sinh) X(unary, cosh) X(unary, tanh) X(unary, asinh) X(unary, acosh) X(unary, atanh)     \
  X(unary, exp) X(unary, exp2) X(unary, exp10) X(unary, expm1)                                     \
  X(unary, log) X(unary, log2) X(unary, log10) X(unary, log1p)                                     \
  X(binary, pow) X(unary, sqrt) X(unary, cbrt) X(binary, hypot)                                    \
  X(unary, erf) X(unary, erfc) X(unary, lgamma) X(unary, tgamma)                                   \
  X(unary, j0) X(unary, j1) X(order_first, jn) X(unary, y0) X(unary, y1) X(order_first, yn)        \
  X(unary, ceil) X(unary, floor) X(unary, trunc) X(unary, round) X(unary, rint)                    \
  X(unary, nearbyint) X(unary, lrint) X(unary, llrint) X(unary, lround) X(unary, llround)          \
  X(unary, fabs) X(binary, copysign) X(binary, fmax) X(binary, fmin) X(binary, fdim)               \
  X(ternary, fma) X(binary, fmod) X(binary, remainder) X(with_quotient, remquo)                    \
  X(binary, nextafter) X(unary, logb) X(unary, ilogb) X(with_exponent, frexp)                      \
  X(with_whole, modf) X(times_power, ldexp) X(times_power, scalbn) X(times_power, scalbln)         \
  X(complex_unary, csin) X(complex_unary, ccos) X(complex_unary, ctan)                             \
  X(complex_unary, casin) X(complex_unary, cacos) X(complex_unary, catan)                          \
  X(complex_unary, csinh) X(complex_unary, ccosh) X(complex_unary, ctanh)                          \
  X(complex_unary, casinh) X(complex_unary, cacosh) X(complex_unary, catanh)                       \
  X(complex_unary, cexp) X(complex_unary, clog) X(complex_unary, csqrt) X(complex_binary, cpow)    \
  X(complex_unary, conj) X(complex_unary, cproj) X(complex_to_real, cabs)                          \
  X(complex_to_real, carg) X(complex_to_real, creal) X(complex_to_real, cimag)                     \
  X(complex_binary, product) X(complex_binary, quotient)

/* The user defines COMPLEX(R, re, im) and STORE(s, z). */
#define APPLY_unary(f, R, s) s->out[0] = (double)f((R)s->in[0])
#define APPLY_binary(f, R, s) s->out[0] = f((R)s->in[0], (R)s->in[1])
#define APPLY_ternary(f, R, s) s->out[0] = f((R)s->in[0], (R)s->in[1], (R)s->in[2])
#define APPLY_order_first(f, R, s) s->out[0] = f((int)s->n, (R)s->in[0])
#define APPLY_times_power(f, R, s) s->out[0] = f((R)s->in[0], s->n)
#define APPLY_two_results(f, R, s) R a, b; f((R)s->in[0], &a, &b); s->out[0] = a; s->out[1] = b
#define APPLY_with_whole(f, R, s) R b; s->out[0] = f((R)s->in[0], &b); s->out[1] = b
#define APPLY_with_exponent(f, R, s) int b; s->out[0] = f((R)s->in[0], &b); s->out[1] = b
#define APPLY_with_quotient(f, R, s)                                                               \
  int b; s->out[0] = f((R)s->in[0], (R)s->in[1], &b); s->out[1] = b % 8
#define APPLY_complex_to_real(f, R, s) s->out[0] = f(COMPLEX(R, s->in[0], s->in[1]))
#define APPLY_complex_unary(f, R, s) STORE(s, f(COMPLEX(R, s->in[0], s->in[1])))
#define APPLY_complex_binary(f, R, s)                                                              \
  STORE(s, f(COMPLEX(R, s->in[0], s->in[1]), COMPLEX(R, s->in[2], s->in[3])))
/* clang-format on */

#define AS_ENUMERATOR(shape, name) function_##name,
enum Function { EACH_FUNCTION(AS_ENUMERATOR) };

#ifdef __cplusplus
extern "C" {
#endif

/* Each program defines these two. */
extern const int has_libdevice;

/* Returns 0 if it lacks the GPU that it was built for. */
int evaluate(enum Function function, int in_single_precision, struct Sample *samples, long count);

#ifdef __cplusplus
}
#endif

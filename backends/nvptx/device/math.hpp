// The binding to NVIDIA's libdevice, which the user's link takes from their own CUDA toolkit.
#pragma once

#define MGPU_DOUBLE_SYMBOL(name) "__nv_" #name
#define MGPU_SINGLE_SYMBOL(name) "__nv_" #name "f"
#define MGPU_SWAPPED_SYMBOL MGPU_SINGLE_SYMBOL

namespace mgpu::vendor {

constexpr bool loses_negative_zero = false, has_rough_gamma = false;

namespace libdevice {
void sincos(float, float *, float *) asm("__nv_sincosf");
void sincos(double, double *, double *) asm("__nv_sincos");
float frexp(float, int *) asm("__nv_frexpf");
double frexp(double, int *) asm("__nv_frexp");
float modf(float, float *) asm("__nv_modff");
double modf(double, double *) asm("__nv_modf");
float remquo(float, float, int *) asm("__nv_remquof");
double remquo(double, double, int *) asm("__nv_remquo");
} // namespace libdevice

template <class R> SineAndCosine<R> sincos(R x) {
  SineAndCosine<R> result;
  libdevice::sincos(x, &result.sine, &result.cosine);
  return result;
}
template <class R> R frexp(R x, int *exponent) { return libdevice::frexp(x, exponent); }
template <class R> R modf(R x, R *whole) { return libdevice::modf(x, whole); }
template <class R> R remquo(R x, R y, int *quotient) { return libdevice::remquo(x, y, quotient); }

inline float approximate_sin(float x) { return __nvvm_sin_approx_ftz_f(x); }
inline float approximate_cos(float x) { return __nvvm_cos_approx_ftz_f(x); }
inline float approximate_exp2(float x) { return __nvvm_ex2_approx_ftz_f(x); }
inline float approximate_log2(float x) { return __nvvm_lg2_approx_ftz_f(x); }
inline float approximate_reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }

} // namespace mgpu::vendor

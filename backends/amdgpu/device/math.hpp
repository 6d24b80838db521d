// The binding to ocml, AMD's device math library, which the archive holds.
#pragma once

#define MGPU_DOUBLE_SYMBOL(name) "__ocml_" #name "_f64"
#define MGPU_SINGLE_SYMBOL(name) "__ocml_" #name "_f32"
// bitcode/archive/ocml_renames.yaml renames ocml's accurate function, so that calls by ocml's own
// name can follow the selected libm backend too.
#define MGPU_SWAPPED_SYMBOL(name) "__ocml_accurate_" #name "_f32"

namespace mgpu::vendor {

constexpr bool loses_negative_zero = true, has_rough_gamma = true;

namespace ocml {
// ocml returns a second result through a pointer to private memory.
template <class T> using Private = __attribute__((address_space(5))) T *;

float sincos(float, Private<float>) asm(MGPU_SWAPPED_SYMBOL(sincos));
double sincos(double, Private<double>) asm("__ocml_sincos_f64");
float frexp(float, Private<int>) asm("__ocml_frexp_f32");
double frexp(double, Private<int>) asm("__ocml_frexp_f64");
float modf(float, Private<float>) asm("__ocml_modf_f32");
double modf(double, Private<double>) asm("__ocml_modf_f64");
float remquo(float, float, Private<int>) asm("__ocml_remquo_f32");
double remquo(double, double, Private<int>) asm("__ocml_remquo_f64");

template <class T, class Call> auto with_second_result(T *second, Call call) {
  T local;
  const auto first = call((Private<T>)&local);
  *second = local;
  return first;
}
} // namespace ocml

template <class R> SineAndCosine<R> sincos(R x) {
  SineAndCosine<R> result;
  result.sine =
      ocml::with_second_result(&result.cosine, [x](auto to) { return ocml::sincos(x, to); });
  return result;
}
template <class R> R frexp(R x, int *exponent) {
  return ocml::with_second_result(exponent, [x](auto to) { return ocml::frexp(x, to); });
}
template <class R> R modf(R x, R *whole) {
  return ocml::with_second_result(whole, [x](auto to) { return ocml::modf(x, to); });
}
template <class R> R remquo(R x, R y, int *quotient) {
  return ocml::with_second_result(quotient, [x, y](auto to) { return ocml::remquo(x, y, to); });
}

// v_sin_f32 and v_cos_f32 take their angle in turns, not radians.
constexpr float turns_per_radian = 0.15915494309189535F;
inline float approximate_sin(float x) { return __builtin_amdgcn_sinf(x * turns_per_radian); }
inline float approximate_cos(float x) { return __builtin_amdgcn_cosf(x * turns_per_radian); }
inline float approximate_exp2(float x) { return __builtin_amdgcn_exp2f(x); }
inline float approximate_log2(float x) { return __builtin_amdgcn_logf(x); }
inline float approximate_reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }

} // namespace mgpu::vendor

// Arithmetic that is written alike for real and complex elements.
#pragma once

#include "backends/core/precision.hpp"

namespace mgpu {

template <class R> constexpr R conjugate(R x) { return x; }
template <class R> constexpr Complex<R> conjugate(Complex<R> x) { return {x.re, -x.im}; }

template <class R> constexpr R real_part(R x) { return x; }
template <class R> constexpr R real_part(Complex<R> x) { return x.re; }
template <class R> constexpr R imaginary_part(R /*x*/) { return 0; }
template <class R> constexpr R imaginary_part(Complex<R> x) { return x.im; }

// Rounds or widens to another precision.
template <class To, class From> constexpr To convert(From x) {
  if constexpr (is_complex<To>)
    return {Real<To>(x.re), Real<To>(x.im)};
  else
    return To(x);
}

// Divides a real or complex number by a real one.
template <class R> constexpr R over(R x, R divisor) { return x / divisor; }
template <class R> constexpr Complex<R> over(Complex<R> x, R divisor) {
  return {x.re / divisor, x.im / divisor};
}

// The square root is an instruction on every target, so this calls no libm.
template <class R> __device__ R square_root(R x) { return __builtin_elementwise_sqrt(x); }
template <class R> constexpr bool is_finite(R x) { return __builtin_isfinite(x); }

// The magnitude by which BLAS chooses pivots: |re| + |im|.
template <class R> __device__ R abs1(R x) { return __builtin_elementwise_abs(x); }
template <class R> __device__ R abs1(Complex<R> x) { return abs1(x.re) + abs1(x.im); }

template <class R> constexpr R multiply_add(R a, R b, R c) { return a * b + c; }
template <class R> constexpr Complex<R> multiply_add(Complex<R> a, Complex<R> b, Complex<R> c) {
  return {multiply_add(-a.im, b.im, multiply_add(a.re, b.re, c.re)),
          multiply_add(a.im, b.re, multiply_add(a.re, b.im, c.im))};
}

// condition ? a : b. On complex variables ?: would choose between addresses, which forces them out
// of registers.
template <class R> constexpr R select(bool condition, R a, R b) { return condition ? a : b; }
template <class R> constexpr Complex<R> select(bool condition, Complex<R> a, Complex<R> b) {
  return {select(condition, a.re, b.re), select(condition, a.im, b.im)};
}

// Copies a number one real part at a time. A complex number copied whole becomes a memcpy, which
// keeps the receiving array in AMD's scratch memory.
template <class R> constexpr R by_parts(R x) { return x; }
template <class R> constexpr Complex<R> by_parts(const Complex<R> &x) { return {x.re, x.im}; }

template <class T> constexpr void swap_if(bool condition, T &a, T &b) {
  const T old_a = a;
  a = select(condition, b, a);
  b = select(condition, old_a, b);
}
template <class T> constexpr void swap(T &a, T &b) noexcept { swap_if(true, a, b); }

// beta * y + update. Where beta is 1 it does not multiply, which would turn a complex infinity in y
// into NaN.
template <class T> __device__ T scale_and_add(T beta, T y, T update) {
  if (is_complex<T> && beta == T(1))
    return y + update;
  return multiply_add(beta, y, update);
}

// The same for a y in memory. Through a reference, LLVM would load it even where beta is 0.
template <class T> __device__ T load_scale_and_add(T beta, const T *y, T update) {
  return scale_and_add(beta, beta == T(0) ? T(0) : by_parts(*y), update);
}

} // namespace mgpu

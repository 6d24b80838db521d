// Reciprocals and roots for a GPU's chains of dependent steps, to within an ulp or two. They have
// no branch, whereas each IEEE division or root has one, and a complex reciprocal takes three.
#pragma once

#include "backends/device/inverse_root.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu {

// It scales the divisor to between 2 and 4, so a quotient within a factor of 6 of overflow may
// overflow. Unlike inverse_power_of_two, the scale is normal for the largest numbers too.
template <class T> __device__ Divisor<T> quick_divisor(T divisor) {
  using R = Real<T>;
  using Bits = __type_pack_element<sizeof(R) == 8, uint32_t, uint64_t>;
  const R infinity = __builtin_inf();
  const R size = min(max(abs1(divisor), Limits<R>::smallest_normal), Limits<R>::largest);
  const auto scale = __builtin_bit_cast(
      R, Bits(~__builtin_bit_cast(Bits, size) & __builtin_bit_cast(Bits, infinity)));
  const T scaled = divisor * scale;
  R denominator = abs1(scaled);
  if constexpr (is_complex<T>)
    denominator = scaled.re * scaled.re + scaled.im * scaled.im;
  const R root = target::rough_inverse_root(denominator);
  R inverse = root * root;
#pragma unroll
  for (int bits = 19; bits < 7 * int(sizeof(R)); bits *= 2) // Newton's method
    inverse = multiply_add(inverse, multiply_add(-denominator, inverse, R(1)), inverse);
  if constexpr (is_complex<T>)
    return {scale, select(denominator == infinity, T(0), conjugate(scaled) * inverse)};
  else
    return {scale, denominator == infinity ? 0 : scaled < 0 ? -inverse : inverse};
}

// The same for quotients of any size. The scaled dividend is no larger than they are.
template <class T> __device__ Divisor<T> quick_divisor_for_all(T divisor) {
  const Divisor<T> quick = quick_divisor(divisor);
  return {quick.scale / 4, quick.reciprocal * Real<T>(4)};
}

template <class R> struct RootAndInverse {
  R root, inverse;

  // Of a positive number, by Goldschmidt's iteration and then a step of Newton's method for each.
  __device__ static RootAndInverse of(R x) {
    constexpr R epsilon = Limits<R>::epsilon, tiny_scale = 1 / (epsilon * epsilon);
    const bool is_tiny = x < Limits<R>::smallest_normal * tiny_scale;
    const R scale = is_tiny ? tiny_scale : 1, scaled = x * scale * scale;
    const R rough = target::rough_inverse_root(scaled);
    R root = scaled * rough, half = rough / 2;
    if constexpr (sizeof(R) == 8) {
      const R error = multiply_add(-root, half, R(0.5));
      root = multiply_add(root, error, root);
      half = multiply_add(half, error, half);
    }
    root = multiply_add(multiply_add(-root, root, scaled), half, root);
    const R inverse = multiply_add(2 * half, multiply_add(-root, 2 * half, R(1)), 2 * half);
    const bool is_infinite = x > Limits<R>::largest;
    return {is_infinite ? x : root * (is_tiny ? epsilon * epsilon : 1),
            is_infinite ? 0 : inverse * scale};
  }
};

} // namespace mgpu

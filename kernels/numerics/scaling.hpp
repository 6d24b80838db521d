// Scales a matrix away from overflow and underflow, by a power of two.
#pragma once

#include "kernels/numerics/lengths.hpp"

namespace mgpu {

// The range in which a matrix's largest element needs no scaling. It is LAPACK's, or wider.
template <class R> struct SafeRange {
  // Within these, rounding errors are normal numbers, and sums of 1 / epsilon elements are finite.
  static constexpr R low = Limits<R>::smallest_normal / Limits<R>::epsilon, high = 1 / low;
  // The lower bound for eigenvalues and singular values, where the squares of rounding errors must
  // be normal too.
  static constexpr R spectral_low = R(sizeof(R) == 4 ? 0x1p-40 : 0x1p-459);
};

// For a normal x, the power of two in (x, 2 x].
template <class R> __device__ R next_power_of_two(R x) {
  if constexpr (sizeof(R) == 4)
    return 2 * __builtin_bit_cast(R, __builtin_bit_cast(uint32_t, x) >> 23U << 23U);
  else
    return 2 * __builtin_bit_cast(R, __builtin_bit_cast(uint64_t, x) >> 52U << 52U);
}

// For a normal x below a quarter of the largest, the power of two that takes it to between 1 and 2.
template <class R> __device__ R inverse_power_of_two(R x) {
  if constexpr (sizeof(R) == 4)
    return __builtin_bit_cast(R, (254U << 23U) - (__builtin_bit_cast(uint32_t, x) >> 23U << 23U));
  else
    return __builtin_bit_cast(R,
                              (2046ULL << 52U) - (__builtin_bit_cast(uint64_t, x) >> 52U << 52U));
}

// The scale that takes `size` to just above the bound that it has crossed, and no further, since
// each halving costs the smallest elements a bit. It is 1 for sizes in range, and for 0, NaN and
// infinity.
template <class R> __device__ Scale<R> scale_into_range(R size, R low) {
  constexpr R high = SafeRange<R>::high;
  if (size == 0 || !is_finite(size) || (low <= size && size <= high))
    return {1, 1};
  const R factor = next_power_of_two(min((size < low ? low : high) / size, high));
  return {factor, 1 / factor};
}

// The largest real or imaginary part of all element(i, j) over the band. Ends with a barrier.
template <ThreadGroup Group, class T, class Element>
__device__ Real<T> largest_part(const Group &group, const Band<T> &a, Element element) {
  Real<T> largest = 0;
  for_each_element(group, a, [&](Offset i, Offset j) {
    const T x = element(i, j);
    largest = larger(largest, larger(abs1(real_part(x)), abs1(imaginary_part(x))));
  });
  largest = group.reduce(largest, larger);
  group.sync();
  return largest;
}

// Multiplies a by the scale, unless that changes nothing.
template <ThreadGroup Group, class T>
__device__ void rescale(const Group &group, const Band<T> &a, Real<T> scale) {
  if (scale == 1)
    return;
  for_each_element(group, a, [&](Offset i, Offset j) { a(i, j) = a(i, j) * scale; });
  group.sync();
}

} // namespace mgpu

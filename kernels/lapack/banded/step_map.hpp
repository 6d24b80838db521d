// The linear maps by which recurrence.hpp predicts a state.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu::banded_impl {

// (a, b) -> m * (a, b, 1)
template <class T> struct StepMap {
  T m[2][3];

  static constexpr StepMap identity() { return {{{T(1), T(0), T(0)}, {T(0), T(1), T(0)}}}; }
  __device__ T row(int i, T a, T b) const {
    return multiply_add(m[i][0], a, multiply_add(m[i][1], b, m[i][2]));
  }

  // Where only the ratio of a and b counts, the product is scaled by a power of two to stay in
  // range.
  MGPU_EARLY_INLINE __device__ StepMap after(const StepMap &earlier, bool is_projective) const {
    StepMap product = {};
    Real<T> largest = 0;
#pragma unroll
    for (int i = 0; i < 2; ++i)
#pragma unroll
      for (int j = 0; j < 3; ++j) {
        const T constant = j == 2 ? by_parts(m[i][2]) : T(0);
        product.m[i][j] = multiply_add(m[i][0], earlier.m[0][j],
                                       multiply_add(m[i][1], earlier.m[1][j], constant));
        largest = j < 2 ? max(largest, abs1(product.m[i][j])) : largest;
      }
    if (is_projective) {
      using Bits = __type_pack_element<sizeof(largest) == 8, uint32_t, uint64_t>;
      constexpr auto exponent = __builtin_bit_cast(Bits, Real<T>(__builtin_inf()));
      const auto scale =
          __builtin_bit_cast(Real<T>, Bits(~__builtin_bit_cast(Bits, largest) & exponent));
#pragma unroll
      for (int e = 0; e < 4; ++e)
        product.m[e / 2][e % 2] = product.m[e / 2][e % 2] * scale;
    }
    return product;
  }
};

} // namespace mgpu::banded_impl

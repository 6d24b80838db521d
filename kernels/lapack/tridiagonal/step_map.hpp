// The linear maps by which recurrence.hpp predicts a state.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu::tridiagonal_impl {

// x -> m * x, or with a column more than rows, m * (x, 1). Without that, only the ratio of x's
// elements counts.
template <class T, int Rows, int Cols> struct StepMap {
  static constexpr bool is_projective = Rows == Cols;
  T m[Rows][Cols];

  // Adds `offset` to the first element times `gain`. A projective map's second element must be 1.
  static constexpr StepMap affine(T gain, T offset) {
    StepMap map = {};
    map.m[Rows - 1][Rows - 1] = T(1);
    map.m[0][0] = by_parts(gain);
    map.m[0][Cols - 1] = by_parts(offset);
    return map;
  }
  static constexpr StepMap identity() { return affine(T(1), T(0)); }
  constexpr T offset() const { return by_parts(m[0][Cols - 1]); }

  __device__ T row(int i, T a, T b = T(0)) const {
    T sum = by_parts(m[i][Cols - 1]);
    if constexpr (Cols == 3)
      sum = multiply_add(m[i][1], b, sum);
    return multiply_add(m[i][0], a, sum);
  }

  // If it `scales`, that is by a power of two, to stay in range.
  MGPU_EARLY_INLINE __device__ StepMap after(const StepMap &earlier, bool scales) const {
    StepMap product = {};
    Real<T> largest = 0;
#pragma unroll
    for (int i = 0; i < Rows; ++i)
#pragma unroll
      for (int j = 0; j < Cols; ++j) {
        T sum = j == Rows ? by_parts(m[i][j]) : T(0);
#pragma unroll
        for (int l = Rows - 1; l >= 0; --l)
          sum = multiply_add(m[i][l], earlier.m[l][j], sum);
        product.m[i][j] = by_parts(sum);
        largest = max(largest, abs1(sum));
      }
    if constexpr (is_projective)
      if (scales) {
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

// Whether two values meet at a seam, where the terms of their equation have this size.
template <class T> __device__ bool is_near(T x, T y, Real<T> tolerance, Real<T> size) {
  return x == y || (is_finite(size) && abs1(x - y) <= tolerance * size) ||
         (__builtin_isnan(abs1(x)) && __builtin_isnan(abs1(y)));
}

template <class T> using FirstOrderMap = StepMap<T, 1, 2>;
template <class T> using SecondOrderMap = StepMap<T, 2, 3>;
template <class T> using MoebiusMap = StepMap<T, 2, 2>;

} // namespace mgpu::tridiagonal_impl

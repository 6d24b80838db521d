// Euclidean norms with no needless overflow or underflow, by Blue's algorithm (ACM TOMS 4, 1978).
#pragma once

#include "kernels/groups/loops.hpp"

namespace mgpu {

// Magnitudes from 1 / bound to bound can be squared without underflow, and 2^31 such squares have a
// finite sum. The factor or its inverse brings any other magnitude near that range.
template <class R> struct BlueThresholds;
template <> struct BlueThresholds<float> {
  static constexpr float bound = 0x1p45F, factor = 0x1p90F;
};
template <> struct BlueThresholds<double> {
  static constexpr double bound = 0x1p480, factor = 0x1p600;
};

// A scaling by a power of two: `in` applies it, and `out` undoes it. Both are 1 for ordinary data.
template <class R> struct Scale {
  R in, out;

  // The scale for numbers up to `size` that are about to be squared and added. It may flush much
  // smaller ones to 0, so it suits nothing else.
  __device__ static Scale for_squares(R size) {
    using M = BlueThresholds<R>;
    const bool large = size > M::bound, small = size < 1 / M::bound;
    return {large   ? 1 / M::factor
            : small ? M::factor
                    : 1,
            large   ? M::factor
            : small ? 1 / M::factor
                    : 1};
  }
};

// Blue's three accumulators. The small and the large squares are stored scaled.
template <class R> struct SumOfSquares {
  R small = 0, middle = 0, large = 0;

  __device__ SumOfSquares with(R x) const {
    const R scale = Scale<R>::for_squares(abs1(x)).in, square = (x * scale) * (x * scale);
    return {small + (scale > 1 ? square : 0), middle + (scale == 1 ? square : 0),
            large + (scale < 1 ? square : 0)};
  }
  __device__ SumOfSquares with(Complex<R> x) const { return with(x.re).with(x.im); }

  friend constexpr SumOfSquares operator+(SumOfSquares a, SumOfSquares b) {
    return {a.small + b.small, a.middle + b.middle, a.large + b.large};
  }

  __device__ bool is_zero() const { return small == 0 && middle == 0 && large == 0; }

  // The norm times `scale`, which is applied before the result can overflow or underflow.
  __device__ R root(R scale = 1) const {
    constexpr R up = BlueThresholds<R>::factor, down = 1 / up;
    const R sum = large != 0    ? large + middle * down * down
                  : middle != 0 ? middle + small * down * down
                                : small;
    return square_root(sum) * (scale * (large != 0 ? up : middle != 0 ? 1 : down));
  }
};

template <ThreadGroup Group, class T>
__device__ SumOfSquares<Real<T>> sum_of_squares(const Group &group, Vector<const T> x) {
  using Sum = SumOfSquares<Real<T>>;
  return fold(group, 0, x.size, Sum{}, [&](Sum sum, Offset i) { return sum.with(x[i]); }, plus);
}

// hypot(x, y), as LAPACK's lapy2.
template <class R> __device__ R length(R x, R y) {
  const Scale<R> scale = Scale<R>::for_squares(max(abs1(x), abs1(y)));
  x *= scale.in;
  y *= scale.in;
  return square_root(x * x + y * y) * scale.out;
}

template <class R> __device__ R modulus(R x) { return abs1(x); }
template <class R> __device__ R modulus(Complex<R> x) { return length(x.re, x.im); }

// x / |x|, and 1 for a zero.
template <class R> __device__ R direction(R x) { return __builtin_elementwise_copysign(R(1), x); }
template <class R> __device__ Complex<R> direction(Complex<R> x) {
  x = x * safe_scale(x);
  const R size = modulus(x);
  return select(size == 0, Complex<R>(1), Complex<R>(x.re / size, x.im / size));
}

} // namespace mgpu

#pragma once

#include "backends/core/division.hpp"

namespace mgpu {

// Divides many numbers by one, through its reciprocal. That is scaled, so that a tiny divisor does
// not overflow it.
template <class T> struct Divisor {
  Real<T> scale;
  T reciprocal;

  __device__ static Divisor of(T divisor) {
    const Real<T> scale = safe_scale(divisor);
    return {scale, divide(T(1), divisor * scale)};
  }

  __device__ T operator()(T x) const { return x * scale * reciprocal; }
};

} // namespace mgpu

#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// Sets *found if a holds a NaN, or a number whose square is near overflow or underflow. The
// vendors' libraries do not guard against those as LAPACK does.
template <class T> struct FindExtremes {
  Band<const T> a;
  Int *found;
  // If there is a list, a is the shape of each of `count` matrices at those addresses.
  const uintptr_t *list = nullptr;
  Offset count = 1;

  __device__ static bool is_extreme(T element) {
    using L = Limits<Real<T>>;
    const Real<T> size = abs1(element), square = size * size;
    return !(square <= L::largest * Real<T>(0x1p-32)) || (size != 0 && square < L::smallest_normal);
  }
};

} // namespace mgpu

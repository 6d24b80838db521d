#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// Sets *found if a holds a NaN, or a number so near overflow or underflow that a vendor's LU, which
// takes unscaled reciprocals of pivots, is unsafe.
template <class T> struct FindExtremes {
  Band<const T> a;
  Int *found;

  __device__ void at(Offset i, Offset j) const {
    using L = Limits<Real<T>>;
    const Real<T> size = abs1(a.matrix(i, j));
    if (!(size <= L::largest * L::epsilon) || (size != 0 && size < L::smallest_normal / L::epsilon))
      *found = 1;
  }
};

} // namespace mgpu

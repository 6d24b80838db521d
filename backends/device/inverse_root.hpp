#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu::target {

// 1 / sqrt(x) to 20 bits or more, for an x well inside the normal range.
template <class R> __device__ R rough_inverse_root(R x) {
#if defined(__NVPTX__)
  R root = 0;
  if constexpr (sizeof(R) == 8)
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(x));
  else
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
  return root;
#elif defined(__AMDGCN__)
  return sizeof(R) == 8 ? R(__builtin_amdgcn_rsq(x)) : R(__builtin_amdgcn_rsqf(float(x)));
#else
  return 1 / square_root(x);
#endif
}

} // namespace mgpu::target

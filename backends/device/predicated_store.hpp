// A store under a condition, with no branch. LLVM would move the arithmetic of the value and the
// address into a branch, and a run of such stores would then wait for each in turn.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu {

// `is_whole` tells that a complex number is aligned to its size, and so takes one instruction.
template <class T>
MGPU_EARLY_INLINE __device__ void store_if(bool condition, T *address, T value,
                                           [[maybe_unused]] bool is_whole = false) {
#ifdef __NVPTX__
#define MGPU_STORE_IF(flag, store, ...)                                                            \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p " store "; }" ::"r"(int(flag)),           \
               "l"(address), __VA_ARGS__                                                           \
               : "memory")
  if constexpr (is_complex<T>) {
    if constexpr (sizeof(T) == 8)
      MGPU_STORE_IF(condition && is_whole, "st.v2.f32 [%1], {%2, %3}", "f"(value.re),
                    "f"(value.im));
    else
      MGPU_STORE_IF(condition && is_whole, "st.v2.f64 [%1], {%2, %3}", "d"(value.re),
                    "d"(value.im));
    store_if(condition && !is_whole, &address->re, value.re);
    store_if(condition && !is_whole, &address->im, value.im);
  } else if constexpr (sizeof(T) == 4) {
    MGPU_STORE_IF(condition, "st.f32 [%1], %2", "f"(value));
  } else {
    MGPU_STORE_IF(condition, "st.f64 [%1], %2", "d"(value));
  }
#undef MGPU_STORE_IF
#else
  if (condition)
    *address = by_parts(value);
#endif
}

} // namespace mgpu

// Loads for kernels that are bound by memory. With IsWhole, a complex number is aligned to its size
// and takes one instruction.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu {

template <bool IsWhole, class T> __device__ T load_cached(const T *address) {
  if constexpr (IsWhole)
    address = static_cast<const T *>(__builtin_assume_aligned(address, sizeof(T)));
  return by_parts(*address);
}

constexpr int cache_line_bytes = 128;

// Not all of AMD's GPUs have such a hint. It does nothing to shared memory.
#ifdef __NVPTX__
constexpr bool has_prefetch = true;
__device__ inline void prefetch_to_l2(const void *address) {
  asm volatile("prefetch.L2 [%0];" ::"l"(address));
}
#else
constexpr bool has_prefetch = false;
__device__ inline void prefetch_to_l2(const void * /*address*/) {}
#endif

// A streaming (non-temporal) load, for data that is read once and should be the first to leave the
// caches.
template <bool IsWhole = false, class T> __device__ T load_once(const T *address) {
#ifdef __NVPTX__ // LLVM drops the builtin's hint on this target
  if constexpr (is_complex<T> && !IsWhole) {
    return {load_once(&address->re), load_once(&address->im)};
  } else if constexpr (sizeof(T) == 4) {
    uint32_t word;
    asm("ld.global.cs.b32 %0, [%1];" : "=r"(word) : "l"(address));
    return __builtin_bit_cast(T, word);
  } else if constexpr (sizeof(T) == 8) {
    uint64_t word;
    asm("ld.global.cs.b64 %0, [%1];" : "=l"(word) : "l"(address));
    return __builtin_bit_cast(T, word);
  } else {
    T value;
    asm("ld.global.cs.v2.f64 {%0, %1}, [%2];" : "=d"(value.re), "=d"(value.im) : "l"(address));
    return value;
  }
#else
  if constexpr (is_complex<T>)
    return {load_once(&address->re), load_once(&address->im)};
  else
    return __builtin_nontemporal_load(address);
#endif
}

// These two take one instruction for a complex number that happens to be aligned to its size, which
// pays where lanes are far apart. Nothing else in the kernel may write that global memory.
template <class T> __device__ T load_whole(const T *address) {
#ifdef __NVPTX__
  if constexpr (is_complex<T>)
    if (T value; uintptr_t(address) % sizeof(T) == 0) {
      if constexpr (sizeof(T) == 8)
        asm("ld.global.v2.f32 {%0, %1}, [%2];" : "=f"(value.re), "=f"(value.im) : "l"(address));
      else
        asm("ld.global.v2.f64 {%0, %1}, [%2];" : "=d"(value.re), "=d"(value.im) : "l"(address));
      return value;
    }
#endif
  return by_parts(*address);
}
template <class T> __device__ void store_whole(T *address, T value) {
#ifdef __NVPTX__
  if constexpr (is_complex<T>)
    if (uintptr_t(address) % sizeof(T) == 0) {
      if constexpr (sizeof(T) == 8)
        asm volatile("st.global.v2.f32 [%0], {%1, %2};" ::"l"(address), "f"(value.re),
                     "f"(value.im));
      else
        asm volatile("st.global.v2.f64 [%0], {%1, %2};" ::"l"(address), "d"(value.re),
                     "d"(value.im));
      return;
    }
#endif
  *address = by_parts(value);
}

} // namespace mgpu

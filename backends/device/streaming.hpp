// A streaming (non-temporal) load from global memory, for data that is read once and should be the
// first to leave the caches.
#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu {

template <class T> __device__ T load_once(const T *address) {
  if constexpr (is_complex<T>) {
    return {load_once(&address->re), load_once(&address->im)};
  } else {
#ifdef __NVPTX__ // LLVM drops the builtin's hint on this target
    if constexpr (sizeof(T) == 4) {
      uint32_t word;
      asm("ld.global.cs.b32 %0, [%1];" : "=r"(word) : "l"(address));
      return __builtin_bit_cast(T, word);
    } else {
      uint64_t word;
      asm("ld.global.cs.b64 %0, [%1];" : "=l"(word) : "l"(address));
      return __builtin_bit_cast(T, word);
    }
#else
    return __builtin_nontemporal_load(address);
#endif
  }
}

} // namespace mgpu

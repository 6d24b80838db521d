#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// Makes the compiler work out anew what follows from x. It would otherwise hoist every address that
// a loop may need, and run out of registers.
template <class T> MGPU_EARLY_INLINE __device__ T recomputed(T x) {
#if defined(__NVPTX__)
  if constexpr (sizeof(T) == 8)
    asm volatile("" : "+l"(x));
  else
    asm volatile("" : "+r"(x));
#elif defined(__AMDGCN__)
  asm volatile("" : "+v"(x));
#endif
  return x;
}

// For the index of an unrolled loop. On NVIDIA, LLVM would otherwise keep a pointer for each
// access. On AMD this would take a uniform index out of the scalar registers.
template <class N> MGPU_EARLY_INLINE __device__ N untracked(N index) {
#ifdef __NVPTX__
  return recomputed(index);
#else
  return index;
#endif
}

} // namespace mgpu

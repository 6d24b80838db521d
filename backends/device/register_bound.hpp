#pragma once

#include "backends/core/language.hpp"

namespace mgpu::target {

// Asks the link to bound the registers of the user's kernel. bitcode/plugin/register_bounds.cpp
// looks for this comment.
template <int Count> MGPU_EARLY_INLINE __device__ void need_registers() {
#ifdef __NVPTX__
  asm volatile("// mgpu needs registers: %0" ::"n"(Count));
#endif
}

} // namespace mgpu::target

#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// Stops the compiler from moving instructions past this point. To save registers, AMD's scheduler
// would sink loads down to their uses, where the wave then waits for them. It is left free in a
// user's kernel, which may have no registers to spare.
__device__ inline void keep_instruction_order() {
#if defined(__AMDGCN__) && defined(MGPU_KERNEL_LANGUAGE)
  __builtin_amdgcn_sched_barrier(0);
#endif
}

} // namespace mgpu

#pragma once

#include "backends/device/target.hpp"

namespace mgpu::target {

// The whole wave calls, and each lane gets the result.
__device__ inline int wave_maximum(int value) {
#if defined(__NVPTX__) && MGPU_SM >= 80
  asm volatile("redux.sync.max.s32 %0, %0, 0xffffffff;" : "+r"(value));
#else
#pragma unroll
  for (int distance = 1; distance < 64; distance *= 2)
    if (distance < wave_size())
      value = max(value, int(shuffle_xor(value, distance, wave_size())));
#endif
  return value;
}

} // namespace mgpu::target

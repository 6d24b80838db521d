// The kernel's side of backends/core/kernel_message.hpp.
#pragma once

#include "backends/amdgpu/device/atomics.hpp"
#include "backends/core/kernel_message.hpp"
#include "backends/core/language.hpp"

// The name is short, so that the HSA runtime's search for it allocates nothing in an abort.
__attribute__((visibility("protected")))
__device__ inline volatile mgpu::KernelMessage mgpu_messages[mgpu::kernel_message_slots];

namespace mgpu::target {

// Equal messages share a slot, so a million threads that fail alike leave one. No thread waits for
// another, since a trap may follow.
MGPU_LINK_INLINE __device__ inline void print(const char *format, const char *text, int number) {
  const uint32_t key = uint32_t(uintptr_t(format)) + uint32_t(uintptr_t(text)) + uint32_t(number);
  volatile KernelMessage &message =
      mgpu_messages[key * 0x9e3779b9 / (~0U / kernel_message_slots + 1)];
#pragma nounroll
  for (unsigned i = 0; i < sizeof message.text; ++i) {
    message.text[i] = text[i];
    if (text[i] == 0)
      break;
  }
  message.number = number;
  message.format = format;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "");
  amdgpu::await_write_back();
}

} // namespace mgpu::target

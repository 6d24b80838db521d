// AMD kernels have no printf that works under every runtime, so they leave their messages in the
// variable mgpu_messages of their code object. The host prints them when the program ends or
// aborts.
#pragma once

#include <stdint.h>

namespace mgpu {

struct KernelMessage {
  const char *format; // in the GPU's memory. Null while the slot is empty.
  int32_t number;
  char text[244];
};

constexpr int kernel_message_slots = 16;

} // namespace mgpu

#include "backends/device/target.hpp"

// Inlined, since a call would give the whole kernel a stack on AMD GPUs.
extern "C" MGPU_WEAK MGPU_LINK_INLINE void mgpu_stop_on_size_mismatch(const char *routine) {
  mgpu::target::print("mgpu::%s: the sizes or strides of the views do not fit\n", routine, 0);
  __builtin_trap();
}

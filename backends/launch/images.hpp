// A routine's whole-GPU kernels as the host sees them: code objects that the build embeds.
#pragma once

#include "backends/launch/queue.hpp"

namespace mgpu {

constexpr int max_devices = 64;

struct RoutineCode {
  const void *amdgpu, *nvptx; // each vendor's code objects, or null if it has no target
  void *loaded[max_devices];
};

struct KernelCode {
  RoutineCode &routine;
  const char *name;
  void *loaded[max_devices];
};

} // namespace mgpu

#define MGPU_PASTE_(a, b) a##b
#define MGPU_PASTE(a, b) MGPU_PASTE_(a, b)
#define MGPU_STRING_(a) #a
#define MGPU_STRING(a) MGPU_STRING_(a)

// Embeds the pack that the build made for the routine and vendor, such as mgpu_dgemm.nvptx.
#define MGPU_EMBED(vendor)                                                                         \
  asm(".pushsection .rodata." MGPU_STRING(                                                         \
      MGPU_ROUTINE) ",\"a\"\n.balign 64\nmgpu_image_" #vendor ":\n"                                \
                    ".incbin \"" MGPU_STRING(MGPU_ROUTINE) "." #vendor "\"\n.popsection");         \
  extern "C" __attribute__((visibility("hidden"))) const char mgpu_image_##vendor[];

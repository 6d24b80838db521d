// A routine's whole-GPU kernels as the host sees them: code objects that the build embeds.
#pragma once

#include "backends/launch/queue.hpp"

namespace mgpu {

constexpr int max_devices = 64;

// Whether MGPU_TARGETS asked for it. The build generates the definition.
bool is_built(Gpu gpu);

struct Image {
  Gpu gpu;
  const void *bytes;
};

struct RoutineCode {
  const void *images[gpu_count]; // null for a GPU that is not built
  void *loaded[max_devices];

  static constexpr RoutineCode of(auto... built) {
    RoutineCode code = {};
    ((code.images[int(built.gpu)] = built.bytes), ...);
    return code;
  }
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

// Embeds the file that the build made for the routine and GPU, such as mgpu_dgemm.sm_90.
#define MGPU_EMBED(gpu)                                                                            \
  asm(".pushsection .rodata." MGPU_STRING(                                                         \
      MGPU_ROUTINE) ",\"a\"\n.balign 64\nmgpu_image_" #gpu ":\n"                                   \
                    ".incbin \"" MGPU_STRING(MGPU_ROUTINE) "." #gpu "\"\n.popsection");            \
  extern "C" __attribute__((visibility("hidden"))) const char mgpu_image_##gpu[];
#define MGPU_IMAGE(gpu) (mgpu::Image{mgpu::Gpu::gpu, mgpu_image_##gpu})

// Builds a kernel into its routine's code object, and lets the host name it.
#pragma once

#include "backends/core/tiles.hpp"
#include "backends/launch/images.hpp"

namespace mgpu {

// Of a block, on any GPU of the family. That of sm_80 has sm_86, sm_89 and sm_120.
constexpr int most_shared_bytes(Gpu gpu) {
  return (gpu == Gpu::sm_90 ? 227 : gpu == Gpu::gfx950 ? 160 : gpu == Gpu::sm_80 ? 99 : 64) << 10;
}

// Launch plans ask for the shape on the GPU at hand. So code that is compiled once for all of a
// vendor's families with one wave size must suit them all.
template <class Kernel> constexpr bool suits_its_gpus() {
#ifdef MGPU_SERVES_MANY_FAMILIES
  const BlockShape built = Kernel::shape(MGPU_GPU);
  for (int each = 0; each < gpu_count; ++each)
    if (const BlockShape asked = Kernel::shape(Gpu(each));
        is_amd(Gpu(each)) == is_amd(MGPU_GPU) &&
        traits_of(Gpu(each)).wave_size == traits_of(MGPU_GPU).wave_size &&
        (asked.threads != built.threads || asked.shared_bytes != built.shared_bytes ||
         asked.least_blocks != built.least_blocks))
      return false;
#endif
  return true;
}

// Room for two waves on a SIMD keeps MFMA's sums in ordinary registers. With room for one, LLVM
// puts them in accumulator registers, and copies them there and back in each turn of a loop.
constexpr int least_waves([[maybe_unused]] Gpu gpu) {
#ifdef MGPU_SERVES_MANY_FAMILIES
  return 1;
#else
  return gpu == Gpu::gfx90a || gpu == Gpu::gfx942 || gpu == Gpu::gfx950 ? 2 : 1;
#endif
}

} // namespace mgpu

// Exports a kernel of the routine being compiled, for example as mgpu_dgemm_large_nn. The source
// that includes it defines MGPU_ROUTINE, MGPU_GPU, Scalar and, on the host, routine_code.
#define MGPU_KERNEL(name, ...) MGPU_EXPORT(name, kernel.run<MGPU_GPU>(), __VA_ARGS__)
// For a kernel whose run(self) needs the address of its own arguments.
#define MGPU_KERNEL_IN_PLACE(name, ...)                                                            \
  MGPU_EXPORT(name, const void *self;                                                              \
              MGPU_FIRST_PARAMETER(MGPU_STRING(MGPU_ROUTINE) "_" #name, self);                     \
              kernel.run<MGPU_GPU>(self), __VA_ARGS__)

#ifndef MGPU_ROUTINE // a source that wants the templates alone
#define MGPU_EXPORT(name, body, ...)
#elif defined(MGPU_KERNEL_LANGUAGE)
#define MGPU_EXPORT(name, body, ...)                                                               \
  static_assert(__VA_ARGS__::shape(MGPU_GPU).shared_bytes <= most_shared_bytes(MGPU_GPU));         \
  static_assert(suits_its_gpus<__VA_ARGS__>(),                                                     \
                "its row in kernels/operations.toml needs `tuned`");                               \
  extern "C" __global__ __attribute__((MGPU_LAUNCH_BOUNDS(__VA_ARGS__::shape(MGPU_GPU)))) void     \
  MGPU_PASTE(MGPU_ROUTINE, _##name)(const __VA_ARGS__ kernel, const Int *skip_if) {                \
    if (!skip_if || *skip_if == 0) {                                                               \
      body;                                                                                        \
    }                                                                                              \
  }
#else
#define MGPU_EXPORT(name, body, ...)                                                               \
  template <> inline KernelCode &code_of<__VA_ARGS__>() {                                          \
    static KernelCode code{routine_code, MGPU_STRING(MGPU_ROUTINE) "_" #name, {}};                 \
    return code;                                                                                   \
  }
#endif

#ifdef __HIP__
#define MGPU_LAUNCH_BOUNDS(...)                                                                    \
  amdgpu_flat_work_group_size((__VA_ARGS__).threads, (__VA_ARGS__).threads),                       \
      amdgpu_waves_per_eu(least_waves(MGPU_GPU))
#else
#define MGPU_LAUNCH_BOUNDS(...) launch_bounds((__VA_ARGS__).threads, (__VA_ARGS__).least_blocks)
#endif

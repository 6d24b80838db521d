#include "backends/runtime/stream/code_object.hpp"

#include "backends/launch/images.hpp"
#include "backends/runtime/system/library.hpp"

#include <stdlib.h>

namespace mgpu {

// HIP before 6.2 takes no compressed code, and CUDA's own packing leaves a third more than zlib.
void *unpack_code_object(const void *image, Failure &failure) {
  Handle zlib = open_library("libz.so", {1}, nullptr, failure);
  if (!zlib)
    return nullptr;
  const auto uncompress =
      reinterpret_cast<int (*)(void *, size_t *, const void *, size_t)>(dlsym(zlib, "uncompress"));
  const auto *sizes = static_cast<const uint64_t *>(image); // see cmake/compress.py
  size_t bytes = sizes[0];
  void *code = calloc(bytes + 1, 1); // PTX must end with a zero
  if (code && uncompress(code, &bytes, sizes + 2, sizes[1]) == 0)
    return code;
  failure.set("unpacking the GPU code failed: the host is out of memory");
  free(code);
  return nullptr;
}

void report_missing_image(const GpuDescription &gpu, Failure &failure) {
  Text<128> built;
  for (int each = 0; each < gpu_count; ++each)
    if (is_built(Gpu(each)) && is_amd(Gpu(each)))
      built.add(" %s", gpu_names[each]);
  const char *cause = nullptr;
  if (gpu.vendor == Vendor::nvidia)
    cause = is_built(Gpu::nvptx) ? "host calls need sm_70 or later"
                                 : "this libmgpu.a was built with no NVIDIA target in MGPU_TARGETS";
  else
    cause = built ? "host calls need a target from MGPU_TARGETS, and this libmgpu.a has"
                  : "this libmgpu.a was built with no AMD target in MGPU_TARGETS";
  failure.set("no image for GPU %d (%s): %s%s", gpu.number, gpu.architecture, cause,
              gpu.vendor == Vendor::amd ? built.text() : "");
}

} // namespace mgpu

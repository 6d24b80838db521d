#include "backends/runtime/stream/code_object.hpp"

#include "backends/runtime/system/library.hpp"

#include <stdlib.h>

namespace mgpu {
namespace {

// See cmake/compress.py. A pack's only member serves all targets, as Hopper's own kernels need.
struct Pack {
  struct Member {
    char target[24];
    uint64_t offset, bytes;
  };

  uint64_t members, bytes, compressed_bytes;

  const Member *begin() const { return reinterpret_cast<const Member *>(this + 1); }
  const Member *end() const { return begin() + members; }
};

} // namespace

// HIP before 6.2 takes no compressed code, and neither runtime's own packing finds what the code
// objects of several targets have in common.
void *unpack_code_object(const RoutineCode &routine, const GpuTarget &target, Failure &failure) {
  Handle lzma = open_library("liblzma.so", {5}, nullptr, failure);
  if (!lzma)
    return nullptr;
  using Decode = int (*)(uint64_t *, uint32_t, void *, const void *, size_t *, size_t, void *,
                         size_t *, size_t);
  const auto decode = reinterpret_cast<Decode>(dlsym(lzma, "lzma_stream_buffer_decode"));
  const auto &pack =
      *static_cast<const Pack *>(is_amd(target.family) ? routine.amdgpu : routine.nvptx);
  uint64_t memory_limit = UINT64_MAX;
  size_t read = 0, written = 0;
  char *all = static_cast<char *>(malloc(pack.bytes));
  void *code = nullptr;
  if (all && decode(&memory_limit, 0, nullptr, pack.end(), &read, pack.compressed_bytes, all,
                    &written, pack.bytes) == 0)
    for (const Pack::Member &member : pack)
      if (!code && (pack.members == 1 || strcmp(member.target, target.name) == 0)) {
        code = calloc(member.bytes + 1, 1); // PTX must end with a zero
        if (code)
          memcpy(code, all + member.offset, member.bytes);
      }
  free(all);
  if (!code)
    failure.set("unpacking the GPU code failed: the host is out of memory");
  return code;
}

void report_missing_image(const GpuDescription &gpu, Failure &failure) {
  const bool is_amds = gpu.vendor == Vendor::amd;
  Text<256> built;
  for (const char *const *name = built_gpu_targets; *name; ++name)
    if ((**name == 'g') == is_amds)
      built.add(" %s", *name);
  const auto report = [&](const char *cause, const char *detail) {
    failure.set("no image for GPU %d (%s): %s%s", gpu.number, gpu.architecture, cause, detail);
  };
  if (!built)
    report("this libmgpu.a was built with no ",
           is_amds ? "AMD target in MGPU_TARGETS" : "NVIDIA target in MGPU_TARGETS");
  else if (is_amds)
    report("host calls need a target from MGPU_TARGETS, and this libmgpu.a has", built.text());
  else
    report("host calls need sm_70 or later", "");
}

} // namespace mgpu

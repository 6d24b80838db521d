// LLVM 19's OpenMP runtime passes over the cubins of CUDA 13, and runs their regions on the CPU.
// mgpu's linker script refuses such a program, but a link with -lmgpu alone does not run it. So
// this stands between a program and the runtime when the program registers its images.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace {

// libomptarget's __tgt_device_image and __tgt_bin_desc.
struct DeviceImage {
  const char *begin, *end;
  const void *entries_begin, *entries_end;
};
struct Images {
  int32_t count;
  const DeviceImage *images;
};

// The start of an ELF header with CUDA's ABI in version 8, whether bare or inside LLVM's container.
bool is_from_cuda_13(const DeviceImage &image) {
  constexpr char header[] = "\177ELF\2\1\1\101\10";
  constexpr size_t container = 1024;
  const size_t size = image.end - image.begin;
  return memmem(image.begin, size < container ? size : container, header, sizeof header - 1);
}

bool is_llvm_19(const void *function) {
  Dl_info library = {};
  return dladdr(function, &library) && strstr(library.dli_fname, "libomptarget.so.19");
}

} // namespace

// Hidden, so that the lookup finds the runtime's.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak, gnu::visibility("hidden")]] void __tgt_register_lib(Images *program) {
  void *runtime = dlsym(RTLD_DEFAULT, "__tgt_register_lib");
  int unusable = 0;
  for (int each = 0; each < program->count; ++each)
    unusable += is_from_cuda_13(program->images[each]) ? 1 : 0;
  if (unusable > 0 && is_llvm_19(runtime)) {
    fputs("mgpu: this program was linked with CUDA 13's tools, whose code LLVM 19's OpenMP runtime "
          "cannot run on the GPU. Run mgpu-get-cuda and link with mgpu's clang.cfg, or name a "
          "CUDA 12 toolkit with --cuda-path.\n",
          stderr);
    if (unusable == program->count) // or another vendor's image may serve
      exit(EXIT_FAILURE);
  }
  reinterpret_cast<void (*)(Images *)>(runtime)(program);
}

// mgpu's linker script refuses two kinds of NVIDIA program that LLVM 19 would run wrongly, but a
// link with -lmgpu alone does not run it. So this stands between a program and OpenMP's runtime
// when the program registers its images.
#include "bitcode/driver/cubin.hpp"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

// The script defines this where the plugin has repaired the kernels.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char mgpu_linked_with_plugin;

namespace {

using mgpu::driver::Cubin;

// libomptarget's __tgt_device_image and __tgt_bin_desc.
struct DeviceImage {
  const char *begin, *end;
  const void *entries_begin, *entries_end;
};
struct Images {
  int32_t count;
  const DeviceImage *images;
};

// The starts of ELF headers with CUDA's ABI in versions 7 and 8.
constexpr char cuda_12[] = "\177ELF\2\1\1\063\7", cuda_13[] = "\177ELF\2\1\1\101\10";

// An image is bare or inside LLVM's container.
const char *find_header(const DeviceImage &image, const char *header) {
  constexpr size_t container = 1024;
  const size_t size = image.end - image.begin;
  return static_cast<const char *>(
      memmem(image.begin, size < container ? size : container, header, strlen(header)));
}

bool is_llvm_19(const void *function) {
  Dl_info library = {};
  return dladdr(function, &library) && strstr(library.dli_fname, "libomptarget.so.19");
}

// The runtime would pass over CUDA 13's cubins, and run their regions on the CPU.
void refuse_cuda_13(const Images &program) {
  int unusable = 0;
  for (int each = 0; each < program.count; ++each)
    unusable += find_header(program.images[each], cuda_13) ? 1 : 0;
  if (unusable == 0)
    return;
  fputs("mgpu: this program was linked with CUDA 13's tools, whose code LLVM 19's OpenMP runtime "
        "cannot run on the GPU. Run mgpu-get-cuda and link with mgpu's clang.cfg, or name a "
        "CUDA 12 toolkit with --cuda-path.\n",
        stderr);
  if (unusable == program.count) // or another vendor's image may serve
    exit(EXIT_FAILURE);
}

// Workers enter a region of a generic-mode kernel through a wrapper, or by its ID once inlined.
bool is_wrapper(const char *name) { return strstr(name, "_omp_outlined_wrapper"); }

// LTO makes mgpu's names local, unless an object outside it calls them.
bool is_name_outside_lto(const Cubin &cubin, const Elf64_Sym &symbol) {
  return symbol.st_info == ELF64_ST_INFO(STB_WEAK, STT_FUNC) && symbol.st_shndx != SHN_UNDEF &&
         cubin.name_of(symbol)[0] != '_';
}

// Clang names the functions that it outlines from a kernel after it.
bool has_regions_and_a_stack(const Cubin &cubin, const char *kernel) {
  const size_t length = strlen(kernel);
  const auto symbols = cubin.symbols();
  bool has_region = false, has_stack = false;
  for (uint32_t each = 0; each < symbols.size; ++each) {
    const char *name = cubin.name_of(symbols.first[each]);
    if (strncmp(name, kernel, length) != 0 || (name[length] != '\0' && name[length] != '_'))
      continue;
    has_region = has_region || is_wrapper(name);
    has_stack = has_stack || (!is_wrapper(name) && cubin.frame_bytes(each) > 0);
  }
  return has_region && has_stack;
}

// Such a call keeps a kernel in generic mode. Clang leaves firstprivate structs on the main
// thread's stack there, and a parallel region reads each worker's own stack in their place.
void refuse_calls_outside_lto(const Cubin &cubin) {
  const auto symbols = cubin.symbols();
  const auto calls = cubin.direct_calls();
  auto *const reaches_name = static_cast<bool *>(calloc(symbols.size, sizeof(bool)));
  for (bool has_grown = reaches_name; has_grown;) {
    has_grown = false;
    for (const auto [caller, callee] : calls)
      if (!reaches_name[caller] && !is_wrapper(cubin.name_of(symbols.first[caller])) &&
          (reaches_name[callee] || is_name_outside_lto(cubin, symbols.first[callee])))
        reaches_name[caller] = has_grown = true;
  }
  for (size_t each = 0; reaches_name && each < symbols.size; ++each) {
    const char *name = cubin.name_of(symbols.first[each]);
    if (reaches_name[each] && Cubin::is_kernel(symbols.first[each]) &&
        has_regions_and_a_stack(cubin, name)) {
      fprintf(stderr,
              "mgpu: the kernel %s calls mgpu outside LTO and has a parallel construct, which "
              "clang 19 would give wrong private data. Compile every object with -foffload-lto.\n",
              name);
      exit(EXIT_FAILURE);
    }
  }
  free(reaches_name);
}

} // namespace

// Hidden, so that the lookup finds the runtime's.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak, gnu::visibility("hidden")]] void __tgt_register_lib(Images *program) {
  void *runtime = dlsym(RTLD_DEFAULT, "__tgt_register_lib");
  if (&mgpu_linked_with_plugin == nullptr && is_llvm_19(runtime)) {
    refuse_cuda_13(*program);
    for (int each = 0; each < program->count; ++each)
      if (const char *elf = find_header(program->images[each], cuda_12))
        refuse_calls_outside_lto(Cubin(elf));
  }
  reinterpret_cast<void (*)(Images *)>(runtime)(program);
}

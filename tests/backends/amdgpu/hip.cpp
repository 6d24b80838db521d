// libamdhip64.so.ROCM. It checks a code object as the loader would: the GPU, and the kernel's name.
#include "backends/amdgpu/runtime/hip.hpp"
#include "tests/backends/amdgpu/machine.hpp"

#include <elf.h>
#include <fnmatch.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string_view>
#include <utility>

using namespace stand_in;
using mgpu::Handle;

namespace {

enum Error : unsigned {
  none = 0,
  invalid_value = 1,
  out_of_memory = 2,
  no_binary_for_gpu = 209,
  invalid_handle = 400,
  not_found = 500,
  not_ready = 600,
  launch_failure = 719,
  capture_unsupported = 900
};

struct Module {
  std::string_view image;
  int gpu;
};
struct Function {
  std::string name;
  int gpu;
};

constexpr std::string_view unsafe_in_a_capture[] = {
    "hipMalloc",         "hipHostMalloc",        "hipFree",
    "hipModuleLoadData", "hipStreamSynchronize", "hipStreamQuery"};

bool is_captured(Handle stream) { return stream && stream == machine().captured_stream; }

Error invalidate_capture() {
  machine().capture_is_invalid = true;
  return capture_unsupported;
}

Error unless_failing(const char *function, auto work) {
  const std::lock_guard lock(machine().mutex);
  const bool is_forbidden = machine().captured_stream &&
                            capture_mode_of_thread() != mgpu::relaxed_capture_mode &&
                            std::ranges::count(unsafe_in_a_capture, function) > 0;
  const Error error = machine().failing_function == function ? launch_failure
                      : is_forbidden                         ? invalidate_capture()
                                                             : work();
  if (error != none)
    machine().last_error = int(error);
  return error;
}

Error load(Module **module, const Elf64_Ehdr *elf) {
  // EF_AMDGPU_MACH, from LLVM's AMDGPU user guide.
  const std::map<unsigned, const char *> gpus_of = {
      {0x30, "gfx908"},  {0x3f, "gfx90a"},  {0x4c, "gfx942"},        {0x4f, "gfx950"},
      {0x36, "gfx1030"}, {0x41, "gfx1100"}, {0x46, "gfx1101"},       {0x47, "gfx1102"},
      {0x43, "gfx1150"}, {0x4a, "gfx1151"}, {0x48, "gfx1200"},       {0x4e, "gfx1201"},
      {0x49, "gfx1250"}, {0x5a, "gfx1251"}, {0x51, "gfx90[02469c]"}, {0x53, "gfx103?"},
      {0x54, "gfx11??"}, {0x59, "gfx120?"}};
  constexpr int version_4 = 2;
  const int gpu = machine().current_gpu();
  if (elf->e_machine != EM_AMDGPU || (ROCM == 5 && elf->e_ident[EI_ABIVERSION] > version_4) ||
      fnmatch(gpus_of.at(elf->e_flags & 0xffU), machine().gpus[gpu].architecture.c_str(), 0) != 0)
    return no_binary_for_gpu;
  *module = new Module{{reinterpret_cast<const char *>(elf), elf->e_shoff}, gpu};
  ++machine().loaded_modules;
  return none;
}

Error launch(const Function *function, unsigned blocks, Handle stream, bool cooperative) {
  if (function->gpu != machine().current_gpu())
    return invalid_handle;
  machine().launches.push_back({function->name, function->gpu, stream, blocks, cooperative});
  return none;
}

const Allocation *look_up(const void *address) {
  const Allocation *found = machine().find(address);
  machine().hip_saw_openmp_memory |= found && found->source == Source::openmp;
  return found;
}

Error describe(mgpu::hip::PointerAttributes *attributes, void *address) {
  *attributes = {};
  const Allocation *found = look_up(address);
  if (!found) {
    attributes->device = -2;
    return ROCM < 6 ? invalid_value : none;
  }
  const bool on_host = found->source >= Source::managed;
  attributes->type = (on_host ? 0 : 1) + (ROCM < 6 ? 0 : 1);
  attributes->device = found->source == Source::openmp ? 0 : machine().gpus[found->gpu].hip_ordinal;
  attributes->device_address = address;
  attributes->host_address = on_host ? address : nullptr;
  attributes->is_managed = found->source == Source::managed;
  return none;
}

Error find_device(int *ordinal, const std::string &pci_address) {
  for (size_t gpu = 0; gpu < machine().gpus.size(); ++gpu)
    if (pci_address == "0002:c1:0" + std::to_string(3 + gpu / 8) + "." + std::to_string(gpu % 8) &&
        machine().gpus[gpu].hip_ordinal >= 0) {
      *ordinal = machine().gpus[gpu].hip_ordinal;
      return none;
    }
  return invalid_value;
}

} // namespace

#define FUNCTION(name, parameters, ...)                                                            \
  extern "C" Error name parameters {                                                               \
    return unless_failing(#name, [&] {                                                             \
      __VA_ARGS__;                                                                                 \
      return none;                                                                                 \
    });                                                                                            \
  }
#define GRID unsigned blocks, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned

extern "C" const char *hipGetErrorString(Error) { return "the stand-in's error"; }
extern "C" int hipGetLastError() { return std::exchange(machine().last_error, 0); }
extern "C" int hipGetStreamDeviceId(Handle stream) {
  const std::lock_guard lock(machine().mutex);
  return machine().gpus[machine().gpu_of_stream.at(stream)].hip_ordinal;
}

FUNCTION(hipRuntimeGetVersion, (int *version), *version = ROCM * 10'000'000 + 200'000)
FUNCTION(hipPointerGetAttributes, (mgpu::hip::PointerAttributes * attributes, void *address),
         return describe(attributes, address))
FUNCTION(hipDeviceGetByPCIBusId, (int *ordinal, const char *address),
         return find_device(ordinal, address))
FUNCTION(hipGetDevice, (int *ordinal), *ordinal = hip_device_of_thread())
FUNCTION(hipSetDevice, (int ordinal), hip_device_of_thread() = ordinal)
FUNCTION(hipStreamSynchronize, (Handle stream), {
  if (is_captured(stream))
    return invalidate_capture();
  machine().synchronised.push_back(stream);
  ++machine().sleeps;
})
FUNCTION(hipStreamQuery, (Handle stream), {
  if (is_captured(stream))
    return invalidate_capture();
  if (machine().is_busy)
    return not_ready;
  machine().synchronised.push_back(stream);
})
FUNCTION(hipStreamCreateWithFlags, (Handle * stream), *stream = new char;
         machine().gpu_of_stream[*stream] = machine().current_gpu())
FUNCTION(hipModuleLoadData, (Module * *module, const Elf64_Ehdr *elf), return load(module, elf))
FUNCTION(hipModuleGetFunction, (Function * *function, Module *module, const char *name), {
  if (module->image.find(name + std::string(".kd")) == std::string_view::npos)
    return not_found;
  *function = new Function{name, module->gpu};
})
FUNCTION(hipModuleLaunchKernel, (Function * function, GRID, Handle stream),
         return launch(function, blocks, stream, false))
#if ROCM >= 6 // it came with 5.5
FUNCTION(hipModuleLaunchCooperativeKernel, (Function * function, GRID, Handle stream),
         return launch(function, blocks, stream, true))
#endif
FUNCTION(hipThreadExchangeStreamCaptureMode, (int *mode),
         std::swap(*mode, capture_mode_of_thread()))
FUNCTION(hipStreamGetCaptureInfo_v2, (Handle stream, int *status, uint64_t *id),
         *status = is_captured(stream) ? 1 : 0;
         *id = machine().capture_id)
#if ROCM >= 6 // 5.2 has none
FUNCTION(hipUserObjectCreate, (Handle *, void *resource, mgpu::Destructor destroy),
         machine().user_objects.emplace_back(resource, destroy))
FUNCTION(hipGraphRetainUserObject, (), )
#endif
FUNCTION(hipMalloc, (void **memory, size_t bytes), {
  if (bytes > machine().capacity - machine().allocated_bytes)
    return out_of_memory;
  *memory = std::malloc(bytes);
  machine().allocations[*memory] = {Source::hip_malloc, machine().current_gpu(), bytes};
  machine().allocated_bytes += bytes;
  ++machine().mallocs;
})
FUNCTION(hipFree, (void *memory),
         machine().allocated_bytes -= machine().allocations.at(memory).bytes;
         machine().allocations.erase(memory); std::free(memory))
FUNCTION(hipHostMalloc, (void **memory, size_t bytes), *memory = std::malloc(bytes))
FUNCTION(hipStreamWriteValue32, (Handle stream, uint32_t *word, uint32_t value), {
  if (is_captured(stream))
    return invalidate_capture();
  if (machine().stalled.contains(stream))
    machine().stalled[stream].emplace_back(word, value);
  else
    std::atomic_ref(*word).store(value);
})
FUNCTION(hipMemsetAsync, (void *memory, int byte, size_t bytes), look_up(memory);
         machine().cleared.push_back(memory); std::memset(memory, byte, bytes))
FUNCTION(hipMemcpyAsync, (void *to, const void *from, size_t bytes), look_up(to); look_up(from);
         std::memcpy(to, from, bytes))

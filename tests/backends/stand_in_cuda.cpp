#include "tests/backends/stand_in_cuda.hpp"

#include <cstdlib>
#include <cstring>

using namespace mgpu;
using namespace mgpu::cuda;

StandInDriver &stand_in_driver() {
  static StandInDriver driver;
  return driver;
}

namespace {

StandInDriver &state = stand_in_driver();
char any_handle;

// Does the function's work unless it is the one to fail.
unsigned unless_failing(const char *function, auto work) {
  if (state.failing_function == function && state.calls_before_failure-- <= 0)
    return state.failure;
  work();
  return 0;
}

} // namespace

#define FUNCTION(name, parameters, ...)                                                            \
  extern "C" unsigned name parameters {                                                            \
    return unless_failing(#name, [&] { __VA_ARGS__; });                                            \
  }

FUNCTION(cuInit, (), )
FUNCTION(cuDriverGetVersion, (int *version), *version = 12090)
FUNCTION(cuDeviceGetCount, (int *count), *count = 1)
FUNCTION(cuDeviceGetName, (char *name, int size), std::strncpy(name, "Stand-in", size))
FUNCTION(cuCtxGetId, (Handle, uint64_t *id), *id = 1)
FUNCTION(cuGetErrorString, (unsigned code, const char **text),
         *text = code == 2 ? "out of memory" : "unspecified launch failure")
FUNCTION(cuPointerGetAttributes,
         (unsigned count, const PointerAttribute *attributes, void **answers, const void *address),
         {
           const Location at = state.locations[address];
           const unsigned type = at.memory == Memory::pageable ? 0
                                 : at.memory == Memory::pinned ? host_memory_type
                                                               : device_memory_type;
           for (unsigned i = 0; i < count; ++i)
             if (attributes[i] == pointer_memory_type)
               *static_cast<unsigned *>(answers[i]) = type;
             else if (attributes[i] == pointer_is_managed)
               *static_cast<unsigned *>(answers[i]) = at.memory == Memory::managed;
             else if (attributes[i] == pointer_device)
               *static_cast<int *>(answers[i]) = at.device;
         })
FUNCTION(cuDeviceGetAttribute, (int *answer, DeviceAttribute attribute, int),
         *answer = attribute == capability_major ? state.major : attribute == processor_count)
FUNCTION(cuDevicePrimaryCtxRetain, (Handle * context, int), *context = &any_handle)
FUNCTION(cuCtxPushCurrent_v2, (Handle), ++state.pushed_contexts)
FUNCTION(cuCtxPopCurrent_v2, (Handle *), --state.pushed_contexts)
FUNCTION(cuCtxGetDevice, (int *device), *device = 0)
FUNCTION(cuStreamGetCtx, (Handle, Handle *context), *context = &any_handle)
FUNCTION(cuStreamSynchronize, (Handle), ++state.synchronisations)
FUNCTION(cuLibraryLoadData, (Handle * library, const char *code), *library = &any_handle;
         state.loaded_text = code)
FUNCTION(cuLibraryGetKernel, (const void **kernel, Handle, const char *name), *kernel = name)
FUNCTION(cuKernelGetFunction, (), )
FUNCTION(cuKernelSetAttribute, (), )
FUNCTION(cuLaunchKernel, (const char *kernel), state.launched.emplace_back(kernel))
FUNCTION(cuLaunchCooperativeKernel, (const char *kernel), state.launched.emplace_back(kernel))
FUNCTION(cuMemPoolCreate, (Handle * pool), *pool = &any_handle)
FUNCTION(cuMemPoolSetAttribute, (), )
FUNCTION(cuMemAllocFromPoolAsync, (void **memory, size_t bytes), *memory = std::malloc(bytes);
         ++state.live_allocations)
FUNCTION(cuMemFreeAsync, (void *memory), std::free(memory); --state.live_allocations)
FUNCTION(cuMemsetD8Async, (void *memory, unsigned char byte, size_t bytes),
         std::memset(memory, byte, bytes))
FUNCTION(cuMemcpyAsync, (void *to, const void *from, size_t bytes), std::memcpy(to, from, bytes))

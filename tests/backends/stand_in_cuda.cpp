#include "tests/backends/stand_in_cuda.hpp"

#include <algorithm>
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

constexpr std::string_view unsafe_in_a_capture[] = {"cuMemPoolCreate", "cuLibraryLoadData",
                                                    "cuStreamSynchronize"};
constexpr unsigned capture_unsupported = 900, capture_implicit = 906;

unsigned invalidate_capture() {
  state.capture_is_invalid = true;
  return capture_unsupported;
}

// Does the function's work unless it is the one to fail.
unsigned unless_failing(const char *function, auto work) {
  if (state.failing_function == function && state.calls_before_failure-- <= 0)
    return state.failure;
  if (state.captured_stream && state.capture_mode != relaxed_capture_mode &&
      std::ranges::count(unsafe_in_a_capture, function) > 0)
    return invalidate_capture();
  work();
  return 0;
}

Location location_of(const void *address) {
  ++state.pointer_queries;
  auto found = state.locations.upper_bound(address);
  if (found == state.locations.begin())
    return {};
  const auto &[start, at] = *--found;
  return start == address || at.allocation.contains(uintptr_t(address)) ? at : Location{};
}

bool is_captured(Handle stream) { return stream && stream == state.captured_stream; }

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
           const Location at = location_of(address);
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
             else if (attributes[i] == pointer_range_start)
               *static_cast<uintptr_t *>(answers[i]) = at.allocation.start;
             else if (attributes[i] == pointer_range_bytes)
               *static_cast<size_t *>(answers[i]) = at.allocation.bytes;
         })
FUNCTION(cuDeviceGetAttribute, (int *answer, DeviceAttribute attribute, int),
         *answer = attribute == capability_major ? state.major : attribute == processor_count)
FUNCTION(cuDevicePrimaryCtxRetain, (Handle * context, int), *context = &any_handle)
FUNCTION(cuCtxPushCurrent_v2, (Handle), ++state.pushed_contexts)
FUNCTION(cuCtxPopCurrent_v2, (Handle *), --state.pushed_contexts)
FUNCTION(cuCtxGetDevice, (int *device), *device = 0)
FUNCTION(cuStreamGetCtx, (Handle, Handle *context), *context = &any_handle)
FUNCTION(cuThreadExchangeStreamCaptureMode, (int *mode), std::swap(*mode, state.capture_mode))
FUNCTION(cuUserObjectCreate, (Handle *, void *resource, Destructor destroy),
         state.user_objects.emplace_back(resource, destroy))
FUNCTION(cuGraphRetainUserObject, (), )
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
FUNCTION(cuMemcpyAsync, (void *to, const void *from, size_t bytes, Handle stream), {
  if (is_captured(stream))
    state.captured_copies.push_back({to, from, bytes});
  else
    std::memcpy(to, from, bytes);
})

extern "C" unsigned cuStreamSynchronize(Handle stream) {
  if (is_captured(stream) || (!stream && state.captured_stream_blocks))
    return invalidate_capture();
  return unless_failing("cuStreamSynchronize", [] { ++state.synchronisations; });
}

extern "C" unsigned cuStreamGetCaptureInfo_v2(Handle stream, int *status) {
  *status = is_captured(stream) ? 1 : 0;
  return !stream && state.captured_stream_blocks ? capture_implicit : 0;
}

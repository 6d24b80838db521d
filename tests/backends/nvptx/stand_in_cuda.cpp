#include "tests/backends/nvptx/stand_in_cuda.hpp"

#include "backends/runtime/stream/scratch.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>

using namespace mgpu;
using namespace mgpu::cuda;

StandInDriver &stand_in_driver() {
  // The variables are for programs that do not know of it.
  static StandInDriver driver = [] {
    StandInDriver first;
    if (const char *gpus = std::getenv("STAND_IN_GPUS"))
      first.gpus = std::atoi(gpus);
    if (const char *function = std::getenv("STAND_IN_FAILING")) {
      first.failing_function = function;
      first.failure = 1;
    }
    return first;
  }();
  return driver;
}

int &capture_mode_of_thread() {
  thread_local int mode;
  return mode;
}

namespace {

StandInDriver &state = stand_in_driver();
char any_handle, contexts[max_devices]; // a stream is known by its context
thread_local char *current_context = contexts;
std::recursive_mutex mutex;

constexpr std::string_view unsafe_in_a_capture[] = {"cuMemPoolCreate",     "cuLibraryLoadData",
                                                    "cuStreamSynchronize", "cuStreamQuery",
                                                    "cuMemAlloc_v2",       "cuMemHostAlloc"};
constexpr unsigned out_of_memory = 2, capture_unsupported = 900, capture_implicit = 906;

unsigned invalidate_capture() {
  state.capture_is_invalid = true;
  return capture_unsupported;
}

// Does the function's work unless it is the one to fail.
unsigned unless_failing(const char *function, auto work) {
  const std::lock_guard lock(mutex);
  if (state.failing_function == function && state.calls_before_failure-- <= 0)
    return state.failure;
  if (state.captured_stream && capture_mode_of_thread() != relaxed_capture_mode &&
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
bool cannot_wait_for(Handle stream) {
  return is_captured(stream) || (!stream && state.captured_stream_blocks);
}

void launch(const char *kernel, const void **arguments) {
  state.launched.emplace_back(kernel);
  if (state.on_launch)
    state.on_launch(arguments[0]);
}

} // namespace

#define FUNCTION(name, parameters, ...)                                                            \
  extern "C" unsigned name parameters {                                                            \
    return unless_failing(#name, [&] { __VA_ARGS__; });                                            \
  }

FUNCTION(cuInit, (), )
FUNCTION(cuDriverGetVersion, (int *version), *version = 12090)
FUNCTION(cuDeviceGetCount, (int *count), *count = state.gpus)
FUNCTION(cuDeviceGetName, (char *name, int size), std::strncpy(name, state.name.c_str(), size))
FUNCTION(cuCtxGetId, (Handle, uint64_t *id), *id = state.context_id)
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
         *answer = attribute == capability_major  ? state.major
                   : attribute == processor_count ? state.processors
                                                  : 0)
FUNCTION(cuDevicePrimaryCtxRetain, (Handle * context, int), *context = contexts)
FUNCTION(cuDevicePrimaryCtxGetState, (int, unsigned *, int *is_active),
         *is_active = state.has_primary_context)
FUNCTION(cuCtxCreate_v2, (Handle * context, unsigned, int gpu), *context = contexts + gpu;
         state.created_contexts.push_back(gpu); ++state.pushed_contexts)
FUNCTION(cuCtxPushCurrent_v2, (char *context), current_context = context; ++state.pushed_contexts)
FUNCTION(cuCtxPopCurrent_v2, (Handle *), --state.pushed_contexts)
FUNCTION(cuCtxGetDevice, (int *device), *device = int(current_context - contexts))
FUNCTION(cuStreamGetId, (Handle stream, uint64_t *id),
         *id = uintptr_t(stream) + (state.streams_destroyed << 48U))
FUNCTION(cuStreamCreate, (Handle * stream), *stream = current_context)
FUNCTION(cuStreamGetCtx, (Handle stream, Handle *context),
         *context = uintptr_t(stream) - uintptr_t(contexts) < max_devices ? stream : contexts)
FUNCTION(cuThreadExchangeStreamCaptureMode, (int *mode), std::swap(*mode, capture_mode_of_thread()))
FUNCTION(cuUserObjectCreate, (Handle *, void *resource, Destructor destroy),
         state.user_objects.emplace_back(resource, destroy))
FUNCTION(cuGraphRetainUserObject, (), )
FUNCTION(cuLibraryLoadData, (Handle * library, const char *code), *library = &any_handle;
         state.loaded_text = code)
FUNCTION(cuLibraryGetKernel, (const void **kernel, Handle, const char *name), *kernel = name)
FUNCTION(cuKernelGetFunction, (), )
FUNCTION(cuKernelSetAttribute, (), )
FUNCTION(cuLaunchKernelEx,
         (const LaunchConfiguration *, const char *kernel, const void **arguments),
         launch(kernel, arguments))
FUNCTION(cuTensorMapEncodeTiled, (), )
FUNCTION(cuMemHostAlloc, (void **memory, size_t bytes), *memory = std::malloc(bytes))
FUNCTION(cuMemFree_v2, (char *memory), state.lasting_memory.erase(memory); std::free(memory))
FUNCTION(cuMemPoolCreate, (Handle * pool), *pool = &any_handle)
FUNCTION(cuMemPoolSetAttribute, (), )
FUNCTION(cuMemAllocFromPoolAsync, (void **memory, size_t bytes), *memory = std::malloc(bytes);
         ++(bytes == mgpu::Scratch::device_bytes ? state.scratches_of_streams
                                                 : state.live_allocations))
FUNCTION(cuMemFreeAsync, (void *memory), std::free(memory); --state.live_allocations)
FUNCTION(cuMemsetD8Async, (void *memory, unsigned char byte, size_t bytes),
         std::memset(memory, byte, bytes);
         ++state.memsets)
FUNCTION(cuMemcpyAsync, (void *to, const void *from, size_t bytes, Handle stream), {
  ++state.copies;
  if (is_captured(stream))
    state.captured_copies.push_back({to, from, bytes});
  else
    std::memcpy(to, from, bytes);
})

extern "C" unsigned cuMemAlloc_v2(char **memory, size_t bytes) {
  if (bytes > state.largest_allocation)
    return out_of_memory;
  return unless_failing("cuMemAlloc_v2", [&] {
    *memory = static_cast<char *>(std::memset(std::malloc(bytes), 0xff, bytes));
    state.lasting_memory[*memory] = bytes;
  });
}

extern "C" unsigned cuStreamQuery(Handle stream) {
  if (cannot_wait_for(stream))
    return invalidate_capture();
  const std::lock_guard lock(mutex);
  if (state.busy_answers > 0) {
    --state.busy_answers;
    return not_ready;
  }
  return unless_failing("cuStreamQuery", [] { ++state.synchronisations; });
}

extern "C" unsigned cuStreamSynchronize(Handle stream) {
  if (cannot_wait_for(stream))
    return invalidate_capture();
  return unless_failing("cuStreamSynchronize", [] { ++state.synchronisations, ++state.sleeps; });
}

extern "C" unsigned cuStreamGetCaptureInfo_v2(Handle stream, int *status) {
  *status = is_captured(stream) ? 1 : 0;
  return !stream && state.captured_stream_blocks ? capture_implicit : 0;
}

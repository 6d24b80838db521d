// The part of the CUDA driver API that mgpu uses. It is declared here, so that every build knows a
// CUDA pointer when it sees one; tests/backends/nvptx/cuda_abi_test.cpp checks it against cuda.h.
#pragma once

#include "backends/runtime/stream/stream.hpp"

namespace mgpu::cuda {

constexpr const char *library_file = "libcuda.so";

enum Result : uint32_t {
  success = 0,
  not_initialized = 3,
  deinitialized = 4,
  stub_library = 34,
  no_device = 100,
  not_ready = 600
};
enum PointerAttribute : uint32_t {
  pointer_context = 1,
  pointer_memory_type = 2,
  pointer_is_managed = 8,
  pointer_device = 9,
  pointer_range_start = 11,
  pointer_range_bytes = 12
};
enum DeviceAttribute : uint32_t {
  processor_count = 16,
  capability_major = 75,
  capability_minor = 76
};
constexpr unsigned host_memory_type = 1, device_memory_type = 2;
constexpr unsigned portable_and_mapped = 3, non_blocking_stream = 1, sleeps_in_waits = 4;
constexpr int max_dynamic_shared_bytes = 8, pool_release_threshold = 4;

struct PoolProperties {
  int allocation_type = 1; // pinned
  int handle_types = 0;
  int location_type = 1; // device
  int device = 0;
  unsigned char unused[72] = {};
};

constexpr int cooperative = 2, cluster_dimension = 4, programmatic_serialization = 6;
struct LaunchAttribute {
  int id;
  alignas(8) unsigned values[16];
};
struct LaunchConfiguration {
  unsigned blocks[3], threads[3], shared_bytes;
  Handle stream;
  const LaunchAttribute *attributes;
  unsigned attribute_count;
};
constexpr int swizzle_128_bytes = 3, l2_lines_of_128_bytes = 2;

#define MGPU_CUDA_FUNCTIONS(X)                                                                     \
  X(start, cuInit, (unsigned))                                                                     \
  X(version, cuDriverGetVersion, (int *))                                                          \
  X(device_count, cuDeviceGetCount, (int *))                                                       \
  X(device_name, cuDeviceGetName, (char *, int, int))                                              \
  X(error_string, cuGetErrorString, (Result, const char **))                                       \
  X(pointer_attributes, cuPointerGetAttributes,                                                    \
    (unsigned, const PointerAttribute *, void **, const void *))                                   \
  X(device_attribute, cuDeviceGetAttribute, (int *, DeviceAttribute, int))                         \
  X(retain_primary_context, cuDevicePrimaryCtxRetain, (Handle *, int))                             \
  X(primary_context_state, cuDevicePrimaryCtxGetState, (int, unsigned *, int *))                   \
  X(create_context, cuCtxCreate_v2, (Handle *, unsigned, int))                                     \
  X(push_context, cuCtxPushCurrent_v2, (Handle))                                                   \
  X(pop_context, cuCtxPopCurrent_v2, (Handle *))                                                   \
  X(context_device, cuCtxGetDevice, (int *))                                                       \
  X(context_id, cuCtxGetId, (Handle, uint64_t *))                                                  \
  X(stream_id, cuStreamGetId, (Handle, uint64_t *))                                                \
  X(stream_context, cuStreamGetCtx, (Handle, Handle *))                                            \
  X(create_stream, cuStreamCreate, (Handle *, unsigned))                                           \
  X(query, cuStreamQuery, (Handle))                                                                \
  X(synchronize, cuStreamSynchronize, (Handle))                                                    \
  X(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, (int *))                             \
  X(capture_info, cuStreamGetCaptureInfo_v2,                                                       \
    (Handle, int *, uint64_t *, Handle *, void *, void *))                                         \
  X(create_user_object, cuUserObjectCreate, (Handle *, void *, Destructor, unsigned, unsigned))    \
  X(retain_user_object, cuGraphRetainUserObject, (Handle, Handle, unsigned, unsigned))             \
  X(load_library, cuLibraryLoadData,                                                               \
    (Handle *, const void *, void *, void **, unsigned, void *, void **, unsigned))                \
  X(get_kernel, cuLibraryGetKernel, (Handle *, Handle, const char *))                              \
  X(load_kernel, cuKernelGetFunction, (Handle *, Handle))                                          \
  X(set_kernel_attribute, cuKernelSetAttribute, (int, int, Handle, int))                           \
  X(launch, cuLaunchKernelEx, (const LaunchConfiguration *, Handle, const void **, void **))       \
  X(map_tensor, cuTensorMapEncodeTiled,                                                            \
    (TensorMap *, int, unsigned, const void *, const uint64_t *, const uint64_t *,                 \
     const unsigned *, const unsigned *, int, int, int, int))                                      \
  X(create_pool, cuMemPoolCreate, (Handle *, const PoolProperties *))                              \
  X(set_pool_attribute, cuMemPoolSetAttribute, (Handle, int, void *))                              \
  X(allocate, cuMemAllocFromPoolAsync, (void **, size_t, Handle, Handle))                          \
  X(free, cuMemFreeAsync, (void *, Handle))                                                        \
  X(allocate_lasting, cuMemAlloc_v2, (void **, size_t))                                            \
  X(free_lasting, cuMemFree_v2, (void *))                                                          \
  X(allocate_pinned, cuMemHostAlloc, (void **, size_t, unsigned))                                  \
  X(fill, cuMemsetD8Async, (void *, unsigned char, size_t, Handle))                                \
  X(copy, cuMemcpyAsync, (void *, const void *, size_t, Handle))

struct Driver {
  MGPU_CUDA_FUNCTIONS(MGPU_FUNCTION_MEMBER)
  const char *missing_symbol;

  void resolve(Handle library){MGPU_CUDA_FUNCTIONS(MGPU_RESOLVE_FUNCTION)}

  GpuDescription describe(int ordinal, Failure &failure) const;
  bool has_primary_context() const; // on any GPU
  Location locate(const void *address, Failure &failure) const;
  AddressRange allocation_at(const void *address, Failure &failure) const;

  // Records "`action` failed: cause" unless the result is success.
  bool succeeded(Result result, const char *action, Failure &failure) const;
};

} // namespace mgpu::cuda

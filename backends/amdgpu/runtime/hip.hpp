// The part of the HIP runtime that mgpu uses: only what ROCm 5, 6 and 7 lay out and number alike.
// The ABI test checks the declarations.
#pragma once

#include "backends/amdgpu/runtime/hsa.hpp"

namespace mgpu::hip {

constexpr const char *library_file = "libamdhip64.so";

enum Result : uint32_t { success = 0, invalid_value = 1, out_of_memory = 2, not_ready = 600 };
constexpr int copy_by_address = 4;
constexpr unsigned portable_and_coherent = 0x40000001, non_blocking_stream = 1;
constexpr uintptr_t per_thread_stream = 2;

struct PointerAttributes {
  int type; // ROCm 6 renumbered its values
  int device;
  void *device_address, *host_address;
  int is_managed;
  unsigned flags;
};

#define MGPU_HIP_FUNCTIONS(X)                                                                      \
  X(version, hipRuntimeGetVersion, (int *))                                                        \
  X(take_last_error, hipGetLastError, ())                                                          \
  X(pointer_attributes, hipPointerGetAttributes, (PointerAttributes *, const void *))              \
  X(device_at, hipDeviceGetByPCIBusId, (int *, const char *))                                      \
  X(get_device, hipGetDevice, (int *))                                                             \
  X(set_device, hipSetDevice, (int))                                                               \
  X(create_stream, hipStreamCreateWithFlags, (Handle *, unsigned))                                 \
  X(query, hipStreamQuery, (Handle))                                                               \
  X(synchronize, hipStreamSynchronize, (Handle))                                                   \
  X(load_module, hipModuleLoadData, (Handle *, const void *))                                      \
  X(get_function, hipModuleGetFunction, (Handle *, Handle, const char *))                          \
  X(launch, hipModuleLaunchKernel,                                                                 \
    (Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle,         \
     const void **, void **))                                                                      \
  X(exchange_capture_mode, hipThreadExchangeStreamCaptureMode, (int *))                            \
  X(capture_info, hipStreamGetCaptureInfo_v2,                                                      \
    (Handle, int *, uint64_t *, Handle *, void *, void *))                                         \
  X(allocate, hipMalloc, (void **, size_t))                                                        \
  X(allocate_pinned, hipHostMalloc, (void **, size_t, unsigned))                                   \
  X(free, hipFree, (void *))                                                                       \
  X(write_word, hipStreamWriteValue32, (Handle, void *, uint32_t, unsigned))                       \
  X(fill, hipMemsetAsync, (void *, int, size_t, Handle))                                           \
  X(copy, hipMemcpyAsync, (void *, const void *, size_t, int, Handle))

struct Runtime {
  MGPU_HIP_FUNCTIONS(MGPU_FUNCTION_MEMBER)
  const char *(*error_string)(Result);
  int (*stream_device)(Handle);
  Result (*launch_resident)(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                            unsigned, Handle, const void **); // null before ROCm 5.5
  Result (*create_user_object)(Handle *, void *, Destructor, unsigned, unsigned); // not in ROCm 5.2
  Result (*retain_user_object)(Handle, Handle, unsigned, unsigned);
  const char *missing_symbol;

  void resolve(Handle library);

  // Loads it if need be, as for a program that has only OpenMP's memory.
  static const Runtime *open(const hsa::Runtime &hsa, Failure &failure);

  // HIP's number for a GPU, or -1 if HIP_VISIBLE_DEVICES hides it; and back.
  int ordinal_of(const hsa::GpuAgent &gpu) const;
  int gpu_with_ordinal(const hsa::Runtime &hsa, int ordinal, Failure &failure) const;

  // Before ROCm 6.2, a graph's instance does not hold on to its user objects, so the resource then
  // stays until the program ends.
  void give_to_graph(const Capture &capture, void *resource, Destructor destroy,
                     Failure &failure) const;

  // Records "`action` failed: cause" unless the result is success.
  bool succeeded(Result result, const char *action, Failure &failure) const;
};

// `hip` is null in a program that has not loaded it.
Location locate(const hsa::Runtime &hsa, const Runtime *hip, const void *address, Failure &failure);

} // namespace mgpu::hip

#include "backends/amdgpu/runtime/hip.hpp"

namespace mgpu::hip {
namespace {

// Managed memory and that of HIP's pools can be unknown to HSA, or look like the host's.
Location refine(const hsa::Runtime &hsa, const Runtime &hip, const void *address, Memory by_hsa,
                Failure &failure) {
  const Location unrefined{by_hsa, current_device, Vendor::amd};
  PointerAttributes found = {};
  const Result result = hip.pointer_attributes(&found, address);
  if (result == invalid_value) { // ROCm 5's answer for host memory, which the program must not see
    hip.take_last_error();
    return unrefined;
  }
  if (!hip.succeeded(result, "asking where an argument lies", failure))
    return unrefined;
  if (found.is_managed)
    return {Memory::managed, current_device, Vendor::amd};
  if (by_hsa == Memory::pageable && found.device_address && !found.host_address)
    return {Memory::device, hip.gpu_with_ordinal(hsa, found.device, failure), Vendor::amd};
  return unrefined;
}

} // namespace

void Runtime::resolve(Handle library) {
  MGPU_RESOLVE_FUNCTION(launch_resident, hipModuleLaunchCooperativeKernel, )
  MGPU_RESOLVE_FUNCTION(create_user_object, hipUserObjectCreate, )
  MGPU_RESOLVE_FUNCTION(retain_user_object, hipGraphRetainUserObject, )
  missing_symbol = nullptr; // those are optional
  MGPU_RESOLVE_FUNCTION(error_string, hipGetErrorString, )
  MGPU_RESOLVE_FUNCTION(stream_device, hipGetStreamDeviceId, )
  MGPU_HIP_FUNCTIONS(MGPU_RESOLVE_FUNCTION)
}

const Runtime *Runtime::open(const hsa::Runtime &hsa, Failure &failure) {
  static Runtime runtime, *opened;
  const Runtime *hip = cached(opened, [&]() -> Runtime * {
    Handle library =
        open_library(library_file, {7, 6, 5}, reinterpret_cast<void *>(hsa.start), failure);
    if (!library)
      return nullptr;
    runtime.resolve(library);
    return &runtime;
  });
  if (hip && hip->missing_symbol)
    failure.set("the HIP runtime has no %s; mgpu needs ROCm 5.2 or later", hip->missing_symbol);
  return failure ? nullptr : hip;
}

int Runtime::ordinal_of(const hsa::GpuAgent &gpu) const {
  static int known_plus_two[max_devices];
  int &known = known_plus_two[gpu.description.number];
  if (__atomic_load_n(&known, __ATOMIC_RELAXED) == 0) {
    int ordinal = -1;
    if (device_at(&ordinal, gpu.pci_address) != success)
      take_last_error();
    __atomic_store_n(&known, ordinal + 2, __ATOMIC_RELAXED);
  }
  return __atomic_load_n(&known, __ATOMIC_RELAXED) - 2;
}

int Runtime::gpu_with_ordinal(const hsa::Runtime &hsa, int ordinal, Failure &failure) const {
  for (int number = 0; number < hsa.gpu_total && ordinal >= 0; ++number)
    if (ordinal_of(hsa.gpus[number]) == ordinal)
      return number;
  failure.set("HIP's device %d is none of the HSA runtime's GPUs", ordinal);
  return 0;
}

void Runtime::give_to_graph(const Capture &capture, void *resource, Destructor destroy,
                            Failure &failure) const {
  constexpr int rocm_6_2 = 60'200'000;
  if (int number = 0;
      succeeded(version(&number), "asking for HIP's version", failure) && number >= rocm_6_2)
    capture.give_to_graph(*this, resource, destroy, failure);
}

bool Runtime::succeeded(Result result, const char *action, Failure &failure) const {
  if (result != success)
    failure.set("%s failed: %s (HIP error %u)", action, error_string(result), result);
  return result == success;
}

// HIP is never asked about a GPU's own memory: it would put all of OpenMP's on device 0, and may
// then hang at exit.
Location locate(const hsa::Runtime &hsa, const Runtime *hip, const void *address,
                Failure &failure) {
  const hsa::PointerInfo info = hsa.look_up(address, failure);
  const auto at = [](Memory memory, int device = current_device) {
    return Location{memory, device, Vendor::amd};
  };
  if (info.type == hsa::locked) {
    if (info.gpu_base == info.host_base)
      return at(Memory::pinned);
    const bool hosts = uintptr_t(address) - uintptr_t(info.host_base) < info.bytes;
    return at(hosts ? Memory::registered : Memory::device);
  }
  const bool known =
      info.type == hsa::allocated || info.type == hsa::graphics || info.type == hsa::ipc;
  for (int number = 0; known && number < hsa.gpu_total; ++number)
    if (hsa.gpus[number].agent == info.owner)
      return {Memory::device, number, Vendor::amd, nullptr, {uintptr_t(info.gpu_base), info.bytes}};
  if (known && info.type != hsa::allocated) // from a GPU that this process does not see
    return at(Memory::device);
  const Memory memory = known ? Memory::pinned : Memory::pageable;
  if (!hip || hip->missing_symbol || !address)
    return at(memory);
  return refine(hsa, *hip, address, memory, failure);
}

} // namespace mgpu::hip

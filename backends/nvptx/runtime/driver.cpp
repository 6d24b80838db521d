#include "backends/nvptx/runtime/driver.hpp"

#include "backends/runtime/system/exit.hpp"

namespace mgpu::cuda {

GpuDescription Driver::describe(int ordinal, Failure &failure) const {
  constexpr const char *action = "querying the GPU";
  const auto ask = [&](DeviceAttribute attribute) {
    int answer = 0;
    succeeded(device_attribute(&answer, attribute, ordinal), action, failure);
    return answer;
  };
  GpuDescription gpu = {};
  gpu.vendor = Vendor::nvidia;
  gpu.number = ordinal;
  succeeded(device_name(gpu.name, sizeof(gpu.name), ordinal), action, failure);
  snprintf(gpu.architecture, sizeof(gpu.architecture), "sm_%d%d", ask(capability_major),
           ask(capability_minor));
  gpu.processors = gpu.resident_blocks = ask(processor_count);
  // sm_90's code multiplies single precision in double, which these models have little of.
  const char *h20 = strstr(gpu.name, "H20");
  const bool has_slow_double = strstr(gpu.name, "H800") || (h20 && h20[3] != '0');
  constexpr const char *served_by_ptx_alone = "sm_70";
  gpu.target = gpu_target_for(has_slow_double ? served_by_ptx_alone : gpu.architecture);
  return gpu;
}

bool Driver::has_primary_context() const {
  int gpus = 0, is_active = 0;
  unsigned flags = 0;
  if (!missing_symbol && device_count(&gpus) == success)
    for (int ordinal = 0; ordinal < gpus && !is_active; ++ordinal)
      primary_context_state(ordinal, &flags, &is_active);
  return is_active != 0;
}

Location Driver::locate(const void *address, Failure &failure) const {
  static constexpr PointerAttribute attributes[] = {pointer_memory_type, pointer_is_managed,
                                                    pointer_device, pointer_context};
  unsigned type = 0, managed = 0;
  Location location;
  void *answers[] = {&type, &managed, &location.device, static_cast<void *>(&location.context)};
  const Result result = pointer_attributes(4, attributes, answers, address);
  if (result == deinitialized)
    note_exit();
  const bool driver_is_idle = result == not_initialized || result == deinitialized ||
                              result == stub_library || result == no_device;
  if (driver_is_idle || !succeeded(result, "asking where an argument lies", failure) || type == 0)
    return {};
  if (managed)
    location.memory = Memory::managed;
  else
    location.memory = type == host_memory_type ? Memory::pinned : Memory::device;
  return location;
}

AddressRange Driver::allocation_at(const void *address, Failure &failure) const {
  static constexpr PointerAttribute attributes[] = {pointer_range_start, pointer_range_bytes};
  AddressRange range;
  void *answers[] = {&range.start, &range.bytes};
  succeeded(pointer_attributes(2, attributes, answers, address), "asking where an argument lies",
            failure);
  return range;
}

bool Driver::succeeded(Result result, const char *action, Failure &failure) const {
  if (result == success)
    return true;
  const char *cause = nullptr;
  error_string(result, &cause);
  failure.set("%s failed: %s (CUDA error %u)", action, cause ? cause : "unknown cause", result);
  return false;
}

} // namespace mgpu::cuda

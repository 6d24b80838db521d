#include "backends/amdgpu/runtime/hsa.hpp"

namespace mgpu::hsa {

bool Runtime::has_started_with_gpus() {
  uint16_t version = 0;
  if (!__atomic_load_n(&surveyed_, __ATOMIC_ACQUIRE) &&
      (missing_symbol || system_attribute(version_major, &version) != success))
    return false;
  const Runtime *surveyed = cached(surveyed_, [&]() -> Runtime * {
    // Waits for a thread that is still starting it, and keeps the agents alive.
    if (start() != success)
      return nullptr;
    system_attribute(host_memory_is_accessible, &gpus_reach_host_memory);
    for_each_agent(
        [](Agent agent, void *self) {
          static_cast<Runtime *>(self)->add_if_gpu(agent);
          return success;
        },
        this);
    return this;
  });
  return surveyed && gpu_total > 0;
}

void Runtime::add_if_gpu(Agent agent) {
  // An attribute that an older version lacks reads as 0.
  const auto number = [&](AgentAttribute attribute) {
    uint64_t value = 0;
    agent_attribute(agent, attribute, &value);
    return unsigned(value);
  };
  if (number(device_type) != gpu_device_type || gpu_total == max_devices)
    return;
  GpuAgent &gpu = gpus[gpu_total];
  gpu.agent = agent;
  gpu.integrated = (number(memory_properties) & 1) != 0;
  const unsigned pci = number(pci_address);
  snprintf(gpu.pci_address, sizeof(gpu.pci_address), "%04x:%02x:%02x.%x", number(pci_domain),
           pci >> 8 & 0xff, pci >> 3 & 0x1f, pci & 7);

  GpuDescription &own = gpu.description;
  own.vendor = Vendor::amd;
  own.number = gpu_total++;
  agent_attribute(agent, product_name, own.name);
  agent_attribute(agent, architecture, own.architecture);
  const unsigned units_per_processor = number(wave_size) == 32 ? 2 : 1; // RDNA pairs them
  own.processors = max(1, int(number(compute_units) / units_per_processor));
  const unsigned units = number(has_cooperative_queues) ? number(cooperative_compute_units) : 0;
  own.resident_blocks = max(1, int(units / units_per_processor));
  own.target = gpu_target_for(own.architecture);
}

PointerInfo Runtime::look_up(const void *address, Failure &failure) const {
  PointerInfo info;
  if (const Result result =
          address ? pointer_info(address, &info, nullptr, nullptr, nullptr) : success)
    failure.set("asking where an argument lies failed (HSA error %#x)", result);
  return info;
}

} // namespace mgpu::hsa

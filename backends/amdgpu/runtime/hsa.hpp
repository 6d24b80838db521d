// The part of AMD's HSA runtime that mgpu uses. HIP and OpenMP both allocate through it, and it
// alone knows the GPU of OpenMP's memory. The ABI test checks the declarations.
#pragma once

#include "backends/runtime/stream/stream.hpp"

namespace mgpu::hsa {

constexpr const char *library_file = "libhsa-runtime64.so";

using Agent = uint64_t;

enum Result : uint32_t { success = 0 };
enum SystemAttribute : uint32_t { version_major = 0, host_memory_is_accessible = 0x202 };
enum AgentAttribute : uint32_t {
  architecture = 0,
  wave_size = 6,
  device_type = 17,
  compute_units = 0xA002,
  pci_address = 0xA006,
  product_name = 0xA009,
  pci_domain = 0xA00F,
  has_cooperative_queues = 0xA010,
  cooperative_compute_units = 0xA014,
  memory_properties = 0xA114 // from ROCm 6.1; bit 0 marks an APU
};
constexpr uint32_t gpu_device_type = 1;

enum PointerType : uint32_t { unknown = 0, allocated = 1, locked = 2, graphics = 3, ipc = 4 };

// Later versions add members, and fill as many as `size` asks for.
struct PointerInfo {
  uint32_t size = sizeof(PointerInfo);
  PointerType type = unknown;
  const char *gpu_base = nullptr, *host_base = nullptr;
  size_t bytes = 0;
  void *user_data = nullptr;
  Agent owner = 0;
};

#define MGPU_HSA_FUNCTIONS(X)                                                                      \
  X(start, hsa_init, ())                                                                           \
  X(system_attribute, hsa_system_get_info, (SystemAttribute, void *))                              \
  X(for_each_agent, hsa_iterate_agents, (Result(*)(Agent, void *), void *))                        \
  X(agent_attribute, hsa_agent_get_info, (Agent, AgentAttribute, void *))                          \
  X(pointer_info, hsa_amd_pointer_info, (const void *, PointerInfo *, void *, void *, void *))     \
  X(copy, hsa_memory_copy, (void *, const void *, size_t))

struct GpuAgent {
  Agent agent;
  GpuDescription description;
  char pci_address[24];
  bool integrated;
};

struct Runtime {
  MGPU_HSA_FUNCTIONS(MGPU_FUNCTION_MEMBER)
  const char *missing_symbol;

  // In the order that ROCR_VISIBLE_DEVICES gives them.
  GpuAgent gpus[max_devices];
  int gpu_total;
  bool gpus_reach_host_memory; // XNACK is on

  void resolve(Handle library) { MGPU_HSA_FUNCTIONS(MGPU_RESOLVE_FUNCTION) }

  // Never starts it. Once this is true, the members above are set.
  bool has_started_with_gpus();

  PointerInfo look_up(const void *address, Failure &failure) const;

private:
  void add_if_gpu(Agent agent);

  Runtime *surveyed_;
};

} // namespace mgpu::hsa

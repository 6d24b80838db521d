// libhsa-runtime64.so.1 of ROCm version ROCM, written against ROCm's own header.
#include "tests/backends/amdgpu/machine.hpp"

#include <hsa/hsa_ext_amd.h>
#include <hsa/hsa_ven_amd_loader.h>

#include <cstring>

using namespace stand_in;

namespace {

constexpr uint64_t cpu_agent = 7, first_gpu_agent = 100;
constexpr unsigned memory_properties = 0xA114; // newer than Debian's header

template <class T> hsa_status_t answer(void *to, T value) {
  std::memcpy(to, &value, sizeof(T));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t answer_text(void *to, const std::string &text) {
  std::strncpy(static_cast<char *>(to), text.c_str(), 63);
  return HSA_STATUS_SUCCESS;
}

} // namespace

hsa_status_t hsa_init() {
  machine().started = true;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
  if (!machine().started)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (attribute == HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT)
    return answer(value, machine().xnack);
  return attribute == HSA_SYSTEM_INFO_VERSION_MAJOR ? answer(value, uint16_t(1))
                                                    : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void *), void *data) {
  callback({cpu_agent}, data);
  for (size_t gpu = 0; gpu < machine().gpus.size(); ++gpu)
    callback({first_gpu_agent + gpu}, data);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
  if (attribute == HSA_AGENT_INFO_DEVICE)
    return answer(value, agent.handle == cpu_agent ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU);
  const unsigned number = agent.handle - first_gpu_agent;
  const Gpu &gpu = machine().gpus.at(number);
  switch (unsigned(attribute)) {
  case HSA_AGENT_INFO_NAME:
    return answer_text(value, gpu.architecture);
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answer_text(value, "Stand-in \"GPU\"");
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
    return answer(value, gpu.architecture.starts_with("gfx9") ? 64U : 32U);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
  case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT:
    return answer(value, 8U);
  case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
    return answer(value, gpu.cooperative);
  case HSA_AMD_AGENT_INFO_DOMAIN:
    return answer(value, 2U);
  case HSA_AMD_AGENT_INFO_BDFID:
    return answer(value, (0xc1U << 8U | 3U << 3U) + number); // from 0002:c1:03.0 on
  case memory_properties:
    return ROCM < 6 ? HSA_STATUS_ERROR_INVALID_ARGUMENT
                    : answer(value, uint64_t(machine().integrated));
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info, void *(*)(size_t),
                                  uint32_t *, hsa_agent_t **) {
  if (!ptr || machine().failing_function == "hsa_amd_pointer_info")
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const std::lock_guard lock(machine().mutex);
  const Allocation *found = machine().find(ptr);
  hsa_amd_pointer_info_t all = {};
  all.size = info->size;
  if (found && (found->source == Source::managed || found->source == Source::hip_pool)) {
    all.type = hsa_amd_pointer_type_t(ROCM < 7 ? 0 : 5); // ROCm 7 calls them reserved addresses
  } else if (found) {
    const bool registered = found->source == Source::registered;
    all.type = registered ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA;
    all.hostBaseAddress = const_cast<void *>(ptr);
    all.agentBaseAddress = registered ? &machine() : all.hostBaseAddress;
    all.sizeInBytes = found->bytes;
    all.agentOwner = {found->source >= Source::pinned ? cpu_agent : first_gpu_agent + found->gpu};
  }
  std::memcpy(info, &all, std::min<size_t>(info->size, sizeof(all)));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void *dst, const void *src, size_t size) {
  std::memcpy(dst, src, size);
  return HSA_STATUS_SUCCESS;
}

// There are two executables, and the second has the variables, on the last GPU.
hsa_status_t hsa_system_get_major_extension_table(uint16_t extension, uint16_t, size_t,
                                                  void *table) {
  if (!machine().started || extension != HSA_EXTENSION_AMD_LOADER)
    return HSA_STATUS_ERROR;
  static_cast<hsa_ven_amd_loader_1_03_pfn_t *>(table)->hsa_ven_amd_loader_iterate_executables =
      [](hsa_status_t (*callback)(hsa_executable_t, void *), void *data) {
        const hsa_status_t status = callback({1}, data);
        return status == HSA_STATUS_SUCCESS ? callback({2}, data) : status;
      };
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char *name,
                                               const hsa_agent_t *agent,
                                               hsa_executable_symbol_t *symbol) {
  if (executable.handle != 2 || agent->handle != first_gpu_agent + machine().gpus.size() - 1 ||
      !machine().variables.contains(name))
    return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
  return answer(symbol, machine().variables.at(name));
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t symbol,
                                            hsa_executable_symbol_info_t attribute, void *value) {
  return attribute == HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS
             ? answer(value, symbol)
             : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

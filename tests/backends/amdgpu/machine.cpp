#include "tests/backends/amdgpu/machine.hpp"

#include <algorithm>
#include <atomic>

namespace stand_in {

int Machine::current_gpu() const {
  return int(std::ranges::find(gpus, hip_device_of_thread(), &Gpu::hip_ordinal) - gpus.begin());
}

const Allocation *Machine::find(const void *address) const {
  const auto found = allocations.find(address);
  return found == allocations.end() ? nullptr : &found->second;
}

void Machine::resume(void *stream) {
  const std::lock_guard lock(mutex);
  for (const auto [word, value] : stalled[stream])
    std::atomic_ref<uint32_t>(*word).store(value);
  stalled.erase(stream);
}

int &capture_mode_of_thread() {
  thread_local int mode;
  return mode;
}

int &hip_device_of_thread() {
  thread_local int ordinal;
  return ordinal;
}

Machine &machine() {
  static Machine state;
  return state;
}

} // namespace stand_in

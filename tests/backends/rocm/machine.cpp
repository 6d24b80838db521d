#include "tests/backends/rocm/machine.hpp"

#include <algorithm>

namespace stand_in {

int Machine::current_gpu() const {
  return int(std::ranges::find(gpus, hip_device, &Gpu::hip_ordinal) - gpus.begin());
}

const Allocation *Machine::find(const void *address) const {
  const auto found = allocations.find(address);
  return found == allocations.end() ? nullptr : &found->second;
}

Machine &machine() {
  static Machine state;
  return state;
}

} // namespace stand_in

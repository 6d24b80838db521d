#pragma once

#include "backends/runtime/gpu_targets.hpp"
#include "backends/runtime/memory.hpp"

namespace mgpu {

struct GpuDescription {
  Vendor vendor;
  int number;
  char name[64], architecture[64];
  int processors, resident_blocks;
  const GpuTarget *target; // whose code host calls load, or null
};

} // namespace mgpu

#pragma once

#include "backends/core/gpus.hpp"
#include "backends/runtime/memory.hpp"

namespace mgpu {

struct GpuDescription {
  Vendor vendor;
  int number;
  char name[64], architecture[64];
  int processors, resident_blocks;
  bool has_image;
  Gpu image;
};

} // namespace mgpu

// Each starts a vendor's runtime, adds its GPUs, and returns what it found of the runtime.
#pragma once

#include "backends/runtime/stream.hpp"

#include <string>
#include <vector>

namespace mgpu::tools {

std::string start_amd(std::vector<GpuDescription> &gpus);
std::string start_nvidia(std::vector<GpuDescription> &gpus);

} // namespace mgpu::tools

// Each of these starts a vendor's runtime, adds its GPUs to the list, and describes the runtime.
#pragma once

#include "backends/runtime/stream/stream.hpp"

#include <string>
#include <vector>

namespace mgpu::tools {

std::string start_amd(std::vector<GpuDescription> &gpus);
std::string start_nvidia(std::vector<GpuDescription> &gpus);

} // namespace mgpu::tools

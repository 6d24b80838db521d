// The compressed code objects that the build embeds.
#pragma once

#include "backends/launch/images.hpp"
#include "backends/runtime/gpu_description.hpp"
#include "backends/runtime/system/failure.hpp"

namespace mgpu {

// Returns memory from malloc, or null after a failure.
void *unpack_code_object(const RoutineCode &routine, const GpuTarget &target, Failure &failure);

void report_missing_image(const GpuDescription &gpu, Failure &failure);

} // namespace mgpu

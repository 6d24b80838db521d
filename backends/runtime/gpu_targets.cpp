#include "backends/runtime/gpu_targets.hpp"

#include <fnmatch.h>
#include <string.h>

namespace mgpu {

const GpuTarget *gpu_target_for(const char *architecture) {
  for (const GpuTarget &target : gpu_targets)
    for (const char *const *built = built_gpu_targets; *built; ++built)
      if (strcmp(*built, target.name) == 0 && fnmatch(target.serves, architecture, 0) == 0)
        return &target;
  return nullptr;
}

MatrixCores matrix_cores_of(const char *architecture) {
  if (fnmatch("sm_7?", architecture, 0) != 0) // whose mma.sync lacks most formats
    for (const GpuTarget &target : gpu_targets)
      if (fnmatch(target.serves, architecture, 0) == 0)
        return target.cores;
  return MatrixCores::none;
}

} // namespace mgpu

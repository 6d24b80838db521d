// What the link knows about the kernel that a call runs in. The plugin answers for each kernel.
#pragma once

namespace mgpu {

enum class KernelKind : int {
  // The link has no plugin, or cannot see the caller. OpenMP's team state may be garbage.
  unknown,
  // HIP, CUDA or ompx_bare. The block is the team, and there is no team state.
  plain,
  // An OpenMP kernel with a runtime that mgpu knows only by its public functions.
  openmp,
  // An OpenMP kernel whose runtime is known to wake its workers as fork_team does.
  verified_openmp,
};

} // namespace mgpu

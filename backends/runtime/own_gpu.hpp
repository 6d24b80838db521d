// A GPU for a program that has no GPU code, and so has neither loaded a runtime nor chosen a GPU.
#pragma once

#include "backends/runtime/runtimes.hpp"

namespace mgpu {

// This process's number among those that an MPI launcher has started on this machine, or 0.
int local_rank(Failure &failure);

// Loads and starts a runtime. Ranks take the GPUs that mgpu has code for in turn.
Location open_gpu_of_rank(int rank, Failure &failure);

} // namespace mgpu

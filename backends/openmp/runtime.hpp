// The part of LLVM's OpenMP device runtime that mgpu uses, and what it learns about the link.
#pragma once

#include "backends/core/language.hpp"
#include "backends/openmp/kernel_kind.hpp"

namespace mgpu::openmp {

// A copy of the runtime's ompx::state::TeamStateTy. The plugin checks that the layouts match.
struct TeamState {
  uint32_t requested_threads, level, active_level, padding, most_active_levels, schedule[2];
  uint32_t parallel_threads; // 0 for all workers
  uint32_t has_thread_states;
  void (*region)(uint16_t level, uint32_t thread);
};

} // namespace mgpu::openmp

extern "C" {
extern __shared__ mgpu::openmp::TeamState mgpu_team_state asm("_ZN4ompx5state9TeamStateE");
extern __shared__ uint32_t mgpu_is_spmd_mode asm("IsSPMDMode");

int omp_get_thread_num();
int omp_get_num_threads();
int omp_get_max_threads();
int omp_get_thread_limit();
int8_t __kmpc_is_spmd_exec_mode();
void __kmpc_barrier_simple_generic(void *location, int32_t thread);

// See bitcode/archive/kernel_kind.cpp.
__attribute__((const)) mgpu::KernelKind mgpu_kernel_kind();
void mgpu_require_one_runtime();
}

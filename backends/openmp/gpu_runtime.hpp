// The part of LLVM's OpenMP device runtime that mgpu uses, and what it learns about the link.
#pragma once

#include "backends/language.hpp"

namespace mgpu::openmp {

// The runtime's ompx::state::TeamStateTy. A link test compares the two.
struct TeamState {
  uint32_t requested_threads, level, active_level, other_controls[4];
  uint32_t parallel_threads, has_thread_states;
  void (*region)(uint16_t level, uint32_t thread);
};

} // namespace mgpu::openmp

extern "C" {
extern __shared__ mgpu::openmp::TeamState mgpu_team_state asm("_ZN4ompx5state9TeamStateE");

int omp_get_thread_num();
int omp_get_num_threads();
int omp_get_max_threads();
int omp_get_thread_limit();
int8_t __kmpc_is_spmd_exec_mode();
void __kmpc_barrier(void *location, int32_t thread);
void __kmpc_barrier_simple_generic(void *location, int32_t thread);

// See bitcode/team_state_check.cpp.
bool mgpu_team_state_is_sound();
void mgpu_require_sound_team_state();
}

// Teams on a GPU, through the OpenMP device runtime or its stand-in for HIP and CUDA programs.
#pragma once

#include "backends/openmp/gpu_runtime.hpp"

namespace mgpu::target {

inline int team_rank() {
  mgpu_require_sound_team_state();
  return omp_get_thread_num();
}
inline int team_size() { return omp_get_num_threads(); }
// LLVM 19 gives no LDS to the callees of a function that is called by address, as regions are.
inline void team_barrier() { [[clang::always_inline]] __kmpc_barrier(nullptr, 0); }

inline openmp::TeamState &team_state() { return *(openmp::TeamState *)&mgpu_team_state; }

// The runtime's barrier inside a region counts whole waves.
inline int idle_threads() {
  return min(omp_get_max_threads(), omp_get_thread_limit()) & -wave_size();
}

// OpenMP's optimiser must not turn a kernel whose main thread calls the library into one where all
// threads do. It leaves a kernel with an unknown side effect alone.
inline void keep_kernel_mode() { asm volatile(""); }

inline bool has_no_idle_threads() { return __kmpc_is_spmd_exec_mode(); }

// In a kernel that is one parallel region, the link folds this to false.
inline bool leads_idle_team() {
  return !__kmpc_is_spmd_exec_mode() && mgpu_team_state_is_sound() && team_state().level == 0 &&
         !team_state().has_thread_states && idle_threads() > 0;
}

template <class Work> void forked_region(uint16_t /*level*/, uint32_t thread) {
  const Work work = *reinterpret_cast<const Work *>(arena().work);
  const auto result = work(int(thread), int(team_state().parallel_threads));
  if (thread == 0)
    __builtin_memcpy(arena().result, &result, sizeof(result));
}

// Wakes the waiting workers as __kmpc_parallel_51 does. A call to that from code which parallel
// regions also reach makes it recursive, and then no kernel of the program has it inlined.
template <class Result, class Work> Result fork_team(const Work &work) {
  static_assert(sizeof(Work) <= sizeof(Arena::work) && sizeof(Result) <= sizeof(Arena::result));
  __builtin_memcpy(arena().work, &work, sizeof(Work));
  openmp::TeamState &state = team_state();
  state.parallel_threads = idle_threads();
  state.level = state.active_level = 1;
  state.region = &forked_region<Work>;
  __kmpc_barrier_simple_generic(nullptr, 0); // the workers start
  __kmpc_barrier_simple_generic(nullptr, 0); // they are done
  state.region = nullptr;
  state.level = state.active_level = 0;
  state.parallel_threads = 1;
  Result result;
  __builtin_memcpy(&result, arena().result, sizeof(Result));
  return result;
}

} // namespace mgpu::target

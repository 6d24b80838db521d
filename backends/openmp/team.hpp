// The target contract's team functions on a GPU, for each KernelKind.
#pragma once

#include "backends/openmp/runtime.hpp"

extern "C" {
// See team_barrier.cpp and unknown_kernel.cpp.
void mgpu_team_barrier(int rank, int size);
mgpu::target::TeamPlace mgpu_place_in_unknown_kernel(bool whole_team_calls);
bool mgpu_seems_spmd();
bool mgpu_may_repeat_calls();
bool mgpu_joins_repeated_call(const void *shared_output);
void mgpu_copy_from_first_thread(void *array, mgpu::Offset bytes);
}

namespace mgpu::target {

MGPU_LINK_INLINE inline void stop(const char *cause) {
  print("mgpu: %s\n", cause, 0);
  __builtin_trap();
}

inline TeamPlace place_in_team(bool whole_team_calls) {
  switch (mgpu_kernel_kind()) {
  case KernelKind::unknown:
    return mgpu_place_in_unknown_kernel(whole_team_calls);
  case KernelKind::plain:
    return {block_rank(), block_size()};
  default:
    return {omp_get_thread_num(), omp_get_num_threads()};
  }
}

inline void team_barrier(int rank, int size) { mgpu_team_barrier(rank, size); }

inline bool has_no_idle_threads() {
  const KernelKind kind = mgpu_kernel_kind();
  return kind == KernelKind::unknown ? mgpu_seems_spmd()
                                     : kind == KernelKind::plain || __kmpc_is_spmd_exec_mode();
}

inline bool may_repeat_calls() {
  return mgpu_kernel_kind() == KernelKind::unknown && mgpu_may_repeat_calls();
}
inline bool joins_repeated_call(const void *shared_output) {
  return mgpu_joins_repeated_call(shared_output);
}
inline bool is_first_of_block() { return block_rank() == 0; }
inline void copy_from_first_thread(void *array, Offset bytes) {
  mgpu_copy_from_first_thread(array, bytes);
}

inline openmp::TeamState &team_state() { return *(openmp::TeamState *)&mgpu_team_state; }

// The number of workers that fork_team can wake. The runtime wakes only whole waves.
inline int idle_threads() {
  return min(omp_get_max_threads(), omp_get_thread_limit()) & -wave_size();
}

// The empty asm is an unknown side effect, for which OpenMP's optimiser leaves the kernel in
// generic mode, where the main thread alone runs the sequential code. The optimiser sees it once
// the plugin has taken MGPU_KEEPS_ANY_MODE off the public name.
inline void keep_kernel_mode() { asm volatile(""); }

// In a kernel that is one parallel region, the link folds this to false.
inline bool leads_idle_team() {
  return mgpu_kernel_kind() == KernelKind::verified_openmp && !__kmpc_is_spmd_exec_mode() &&
         team_state().level == 0 && !team_state().has_thread_states && idle_threads() > 0;
}

template <class Work> MGPU_ROLE("region") void forked_region(uint16_t /*level*/, uint32_t thread) {
  const Work work = *reinterpret_cast<const Work *>(arena().work);
  const int size = int(team_state().parallel_threads);
  // These assumptions let the link fold mgpu_team_barrier to one kind of barrier.
  const int wave = wave_size(), block = block_size(), width = block_width();
  __builtin_assume(size % wave == 0);
  __builtin_assume(size != block);
  __builtin_assume(size != width);
  const auto result = work(int(thread), size);
  if (thread == 0)
    __builtin_memcpy(&arena().result, &result, sizeof(result));
}

// Wakes the waiting workers as __kmpc_parallel_51 does, without calling it. A call from code that
// parallel regions also reach would make that function recursive, and then no kernel of the program
// would get it inlined.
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
  __builtin_memcpy(&result, &arena().result, sizeof(Result));
  return result;
}

} // namespace mgpu::target

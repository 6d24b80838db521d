// What both GPU vendors' targets have in common: teams through OpenMP, and shared memory.
#pragma once

#include "backends/openmp/gpu_runtime.hpp"

namespace mgpu::target {

// One for all routines, since static shared memory adds up across a kernel's callees.
struct alignas(16) Arena {
  unsigned char scratch[team_scratch_bytes];
  unsigned char work[192];
  Int result;
};

} // namespace mgpu::target

extern "C" {
#if defined(__HIP__) || defined(__CUDA__)
__attribute__((shared)) MGPU_WEAK mgpu::target::Arena mgpu_arena;
extern __attribute__((shared, aligned(16))) unsigned char mgpu_block_memory[];
#else
[[clang::loader_uninitialized]] MGPU_WEAK __attribute__((address_space(3)))
mgpu::target::Arena mgpu_arena;
extern __attribute__((address_space(3), aligned(16))) unsigned char mgpu_block_memory[];
#endif

__device__ __attribute__((const)) bool mgpu_is_known_array(const void *address);

__device__ __attribute__((
    error("mgpu_team_* and mgpu_wave_* cannot tell a HIP kernel from an OpenMP region in one "
          "device link; put the HIP objects in a shared library of their own"))) void
mgpu_collective_call_in_mixed_link();
}

namespace mgpu::target {

constexpr int register_order = 8;

__device__ inline Arena &arena() { return *(Arena *)&mgpu_arena; }

__device__ inline int team_rank() {
  if (mgpu_link_mixes_hip_and_openmp())
    mgpu_collective_call_in_mixed_link();
  return omp_get_thread_num();
}
__device__ inline int team_size() { return omp_get_num_threads(); }
__device__ inline void team_barrier() { __kmpc_barrier(nullptr, 0); }
__device__ inline void *team_scratch() { return arena().scratch; }

__device__ inline bool leads_idle_team() {
  return !mgpu_link_mixes_hip_and_openmp() && omp_get_level() == 0;
}

// The runtime calls the region in SPMD mode and the wrapper in generic mode.
template <class Work> struct Forked {
  __device__ static void work() {
    const Work work = *reinterpret_cast<const Work *>(arena().work);
    const Int result = work(omp_get_thread_num(), omp_get_num_threads());
    if (omp_get_thread_num() == 0)
      arena().result = result;
  }
  __device__ static void region(int32_t *, int32_t *) { work(); }
  __device__ static void wrapper(uint16_t, uint32_t) { work(); }
};

template <class Work> __device__ Int fork_team(const Work &work) {
  static_assert(sizeof(Work) <= sizeof(Arena::work));
  __builtin_memcpy(arena().work, &work, sizeof(Work));
  __kmpc_parallel_51(nullptr, 0, 1, -1, -1, reinterpret_cast<void *>(&Forked<Work>::region),
                     reinterpret_cast<void *>(&Forked<Work>::wrapper), nullptr, 0);
  return arena().result;
}

__device__ inline bool is_known_array(const void *address) { return mgpu_is_known_array(address); }

template <class R> __device__ void atomic_add(R *address, R value) {
  __scoped_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

__device__ inline void *block_memory() { return (void *)mgpu_block_memory; }

} // namespace mgpu::target

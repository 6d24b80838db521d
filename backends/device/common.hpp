// The parts of the target contract that AMD and NVIDIA define alike.
#pragma once

namespace mgpu::target {

// mgpu's shared memory in a user's kernel. All routines use this one arena, since static shared
// memory adds up across a kernel's callees.
struct alignas(16) Arena {
  unsigned char scratch[team_scratch_bytes];
  unsigned char work[256];
  // fork_team's result. It is a vector type, so that AMD's back end rounds the size of shared
  // memory up to 16 bytes. It can otherwise fail with "Absolute address LDS variable inconsistent
  // with variable alignment".
  unsigned char result __attribute__((vector_size(16)));
  uint64_t arrivals[32]; // each wave's flag in team_barrier.cpp
  uint64_t verdicts[2];
};

} // namespace mgpu::target

extern "C" {
// NOLINTNEXTLINE(misc-definitions-in-headers): the link keeps one
MGPU_UNINITIALIZED MGPU_WEAK __shared__ mgpu::target::Arena mgpu_arena;

__device__ __attribute__((const)) bool mgpu_is_known_array(const void *address);
__device__ __attribute__((const)) bool mgpu_is_known_size(mgpu::Int size);
}

namespace mgpu::target {

constexpr int register_order = 8;

__device__ inline Arena &arena() { return *(Arena *)&mgpu_arena; }
__device__ inline void *team_scratch() { return arena().scratch; }

__device__ inline bool is_known_array(const void *address) { return mgpu_is_known_array(address); }
__device__ inline bool is_known_size(Int size) { return mgpu_is_known_size(size); }

template <int Bytes> __device__ void *team_memory() {
  MGPU_UNINITIALIZED alignas(16) static __shared__ unsigned char memory[Bytes];
  return (void *)memory;
}

template <class N> __device__ N fetch_add(N *counter, N value) {
  return __scoped_atomic_fetch_add(counter, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
template <class N> __device__ N compare_and_swap(N *word, N expected, N desired) {
  __scoped_atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return expected;
}
__device__ inline void set_bits(uint32_t *word, uint32_t bits) {
  __scoped_atomic_fetch_or(word, bits, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

template <class T> __device__ T *in_global_memory(uintptr_t address) {
  return (T *)(__attribute__((address_space(1))) T *)address;
}

} // namespace mgpu::target

// Whole-GPU kernels have blocks, and no OpenMP teams.
#ifndef MGPU_KERNEL_LANGUAGE
#include "backends/openmp/team.hpp"
#endif

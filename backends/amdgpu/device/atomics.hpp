// Atomics and fences for AMD GPUs, with workarounds for faults in the code that LLVM generates.
#pragma once

#include "backends/core/language.hpp"

// The generation of CDNA that the code may rely on. Bitcode for gfx950 is compiled as for gfx942.
#if defined(MGPU_SERVES_MANY_FAMILIES)
#define MGPU_CDNA 0
#elif defined(__gfx942__) || defined(__gfx950__)
#define MGPU_CDNA 3
#elif defined(__gfx90a__)
#define MGPU_CDNA 2
#elif defined(__gfx908__)
#define MGPU_CDNA 1
#else
#define MGPU_CDNA 0
#endif

// See bitcode/archive/float_atomics.cpp.
extern "C" const bool mgpu_float_atomics_reach_all_memory;

namespace mgpu::amdgpu {

// Follows a release fence. On CDNA that may write the L2 cache back, and LLVM up to 22 can drop the
// wait for the write-back (llvm-project 178316). The assembler decides, since the generic image
// serves every GPU, and gfx1250 lacks this instruction.
__device__ inline void await_write_back() {
  asm volatile(".if .amdgcn.gfx_generation_number == 9\ns_waitcnt vmcnt(0)\n.endif" ::: "memory");
}

// Makes this thread's earlier accesses visible to the whole GPU. Use it in place of an atomic's own
// release order.
__device__ inline void release_fence() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
  await_write_back();
}

// Managed and pinned memory are fine-grained. Before gfx942, float atomics silently fail there.
__device__ inline bool float_atomics_reach_all_memory() {
#if MGPU_CDNA >= 3
  return true;
#elif defined(__amdgcn_processor__)
  return false;
#else
  return mgpu_float_atomics_reach_all_memory;
#endif
}

// An atomic add as a compare-and-swap loop. It is written out, since LLVM would choose the
// hardware's float atomic under clang 22's defaults, and in any caller compiled with
// -munsafe-fp-atomics.
template <class Bits, class R> __device__ void add_by_compare_and_swap(R *address, R value) {
  Bits *word = reinterpret_cast<Bits *>(address);
  Bits seen = __scoped_atomic_load_n(word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  while (!__scoped_atomic_compare_exchange_n(
      word, &seen, __builtin_bit_cast(Bits, __builtin_bit_cast(R, seen) + value), true,
      __ATOMIC_RELAXED, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)) {
  }
}

} // namespace mgpu::amdgpu

namespace mgpu::target {

template <class R> __device__ void atomic_add(R *address, R value) {
  if (__is_integral(R) || amdgpu::float_atomics_reach_all_memory())
    __scoped_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  else if constexpr (sizeof(R) == sizeof(uint32_t))
    amdgpu::add_by_compare_and_swap<uint32_t>(address, value);
  else
    amdgpu::add_by_compare_and_swap<uint64_t>(address, value);
}

__device__ inline uint32_t fetch_add_release(uint32_t *counter, uint32_t value) {
  amdgpu::release_fence();
  return __scoped_atomic_fetch_add(counter, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
__device__ inline uint32_t load_acquire(const uint32_t *counter) {
  return __scoped_atomic_load_n(counter, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
}

__device__ inline void store_relaxed(uint64_t *place, uint64_t word) {
  __scoped_atomic_store_n(place, word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
__device__ inline uint64_t load_relaxed(const uint64_t *place) {
  return __scoped_atomic_load_n(place, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

} // namespace mgpu::target

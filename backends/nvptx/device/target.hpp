// The target contract (backends/device/target.hpp) for NVIDIA GPUs. MGPU_SM is the compute
// capability that the image needs, times ten.
#pragma once

#include "backends/device/common.hpp"
#include "backends/nvptx/device/atoms.hpp"

extern "C" __device__ int mgpu_vprintf(const char *format, const void *arguments) asm("vprintf");
extern "C" {
extern __shared__ __attribute__((aligned(16))) unsigned char mgpu_block_memory[];
}

namespace mgpu::nvptx {

__device__ inline void mma(const double (&a)[1], const double (&b)[1], double (&c)[2]) {
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
      : "+d"(c[0]), "+d"(c[1])
      : "d"(a[0]), "d"(b[0]));
}

__device__ inline void mma(const double (&a)[2], const double (&b)[1], double (&c)[4]) {
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
      "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a[0]), "d"(a[1]), "d"(b[0]));
}

constexpr uint32_t mask_of(int lanes) { return ~0U >> (32 - lanes); }

} // namespace mgpu::nvptx

namespace mgpu::target {

using SingleAtom = void;
#if MGPU_SM >= 90
using DoubleAtom = nvptx::Sm90Atom;
#elif MGPU_SM >= 80
using DoubleAtom = nvptx::Sm80Atom;
#else
using DoubleAtom = void;
#endif
constexpr bool ample_registers = true;
constexpr bool aligned_vectors = true;
constexpr bool async_copies = MGPU_SM >= 80;

__device__ inline int wave_size() { return 32; }
__device__ inline void wave_barrier(int lanes) { __nvvm_bar_warp_sync(nvptx::mask_of(lanes)); }
__device__ inline uint32_t broadcast(uint32_t value, int source_lane, int lanes) {
  return __nvvm_shfl_sync_idx_i32(nvptx::mask_of(lanes), int(value), source_lane, 31);
}
__device__ inline uint32_t shuffle_xor(uint32_t value, int distance, int lanes) {
  return __nvvm_shfl_sync_bfly_i32(nvptx::mask_of(lanes), int(value), distance, 31);
}

__device__ inline int calling_lanes() { return __builtin_popcount(__nvvm_activemask()); }
__device__ inline int lanes_not_exited() {
  return __builtin_popcount(__nvvm_vote_ballot_sync(~0U, true));
}
__device__ inline bool whole_wave_calls() { return __nvvm_activemask() == ~0U; }
__device__ inline int lane_number() { return __nvvm_read_ptx_sreg_laneid(); }
__device__ inline bool vote_all(bool fact) { return __nvvm_vote_all_sync(~0U, fact); }
__device__ inline uint64_t ballot(bool fact) { return __nvvm_vote_ballot_sync(~0U, fact); }
__device__ inline uint32_t shuffle(uint32_t value, int source_lane) {
  return broadcast(value, source_lane, wave_size());
}

__device__ inline bool is_private(const void *address) { return __nvvm_isspacep_local(address); }

MGPU_LINK_INLINE __device__ inline void print(const char *format, const char *text, int number) {
  const struct {
    const char *text;
    int number;
  } arguments{text, number};
  mgpu_vprintf(format, &arguments);
}

__device__ inline int block_rank() {
  return __nvvm_read_ptx_sreg_tid_x() +
         __nvvm_read_ptx_sreg_ntid_x() *
             (__nvvm_read_ptx_sreg_tid_y() +
              __nvvm_read_ptx_sreg_ntid_y() * __nvvm_read_ptx_sreg_tid_z());
}
__device__ inline int block_size() {
  return __nvvm_read_ptx_sreg_ntid_x() * __nvvm_read_ptx_sreg_ntid_y() *
         __nvvm_read_ptx_sreg_ntid_z();
}
__device__ inline int block_width() { return __nvvm_read_ptx_sreg_ntid_x(); }
__device__ inline int block_index() { return __nvvm_read_ptx_sreg_ctaid_x(); }
__device__ inline int block_count() { return __nvvm_read_ptx_sreg_nctaid_x(); }
__device__ inline Offset team_index() {
  return block_index() +
         block_count() * (__nvvm_read_ptx_sreg_ctaid_y() +
                          Offset(__nvvm_read_ptx_sreg_nctaid_y()) * __nvvm_read_ptx_sreg_ctaid_z());
}
__device__ inline Offset team_count() {
  return Offset(block_count()) * __nvvm_read_ptx_sreg_nctaid_y() * __nvvm_read_ptx_sreg_nctaid_z();
}
__device__ inline void block_barrier() { __syncthreads(); }
// Uses named barrier 1. The number is low, since an SM's blocks share 64 barriers. OpenMP's runtime
// takes 0, 7 and 8.
__device__ inline bool try_barrier_of_waves(int threads) {
  __nvvm_barrier_sync_cnt(1, threads);
  return true;
}
__device__ inline void block_fence() { __nvvm_membar_cta(); }
__device__ inline void pause() { asm volatile("nanosleep.u32 100;"); }
__device__ inline uint64_t launch_number() {
  uint64_t number;
  asm("mov.u64 %0, %%gridid;" : "=l"(number));
  return number;
}

// In single precision the instruction flushes subnormal numbers, so a term that is small enough for
// those to count goes by compare-and-swap.
template <class R> __device__ void atomic_add(R *address, R value) {
  if constexpr (__is_same(R, float))
    if (__builtin_expect(__builtin_fabsf(value) < 0x1p-100F, false)) {
      auto *const word = reinterpret_cast<uint32_t *>(address);
#pragma nounroll
      for (uint32_t expected = 0; value != 0;) {
        const auto sum = __builtin_bit_cast(uint32_t, __builtin_bit_cast(R, expected) + value);
        const uint32_t seen = compare_and_swap(word, expected, sum);
        if (seen == expected)
          break;
        expected = seen;
      }
      return;
    }
  __scoped_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

// These are inline PTX, since LLVM 19 cannot lower acquire or release atomics for NVPTX.
__device__ inline uint32_t fetch_add_release(uint32_t *counter, uint32_t value) {
  uint32_t before;
  asm volatile("atom.release.gpu.add.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(value)
               : "memory");
  return before;
}
__device__ inline uint32_t load_acquire(const uint32_t *counter) {
  uint32_t value;
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
  return value;
}

__device__ inline void store_relaxed(uint64_t *place, uint64_t word) {
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(place), "l"(word));
}
__device__ inline uint64_t load_relaxed(const uint64_t *place) {
  uint64_t word;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(place));
  return word;
}

// Uses dynamic shared memory, since a static array may have 48 KiB at most.
template <int Bytes> __device__ void *block_memory() { return (void *)mgpu_block_memory; }

template <int Bytes> __device__ void copy_async(void *shared, const void *global, bool valid) {
  const auto to = uint32_t(uintptr_t((__attribute__((address_space(3))) void *)shared));
  if constexpr (Bytes == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(global),
                 "r"(valid ? Bytes : 0));
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global), "n"(Bytes),
                 "r"(valid ? Bytes : 0));
}
__device__ inline void copy_commit() { asm volatile("cp.async.commit_group;"); }
template <int Pending> __device__ void copy_wait() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

} // namespace mgpu::target

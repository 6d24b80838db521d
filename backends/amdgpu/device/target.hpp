// The target contract (backends/device/target.hpp) for AMD GPUs, with waves of 32 or 64 lanes.
#pragma once

#include "backends/amdgpu/device/atomics.hpp"
#include "backends/amdgpu/device/atoms.hpp"
#include "backends/amdgpu/device/lanes.hpp"
#include "backends/amdgpu/device/messages.hpp"
#include "backends/device/common.hpp"

// Clang has no builtin for this intrinsic.
extern "C" __device__ uint64_t mgpu_dispatch_id() asm("llvm.amdgcn.dispatch.id");

namespace mgpu::amdgpu {

template <class R, class Instruction>
__device__ void accumulate(R (&c)[4], Instruction instruction) {
  using Vector = R __attribute__((ext_vector_type(4)));
  const Vector d = instruction(Vector{c[0], c[1], c[2], c[3]});
#pragma unroll
  for (int e = 0; e < 4; ++e)
    c[e] = d[e];
}

#if MGPU_CDNA >= 1
using SingleAtom = MfmaAtom<float>;
__device__ inline void mfma_16x16x4(float a, float b, float (&c)[4]) {
  accumulate(c, [&](auto sum) { return __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, sum, 0, 0, 0); });
}
#else
using SingleAtom = void;
#endif

#if MGPU_CDNA >= 2
using DoubleAtom = MfmaAtom<double>;
__device__ inline void mfma_16x16x4(double a, double b, double (&c)[4]) {
  accumulate(c, [&](auto sum) { return __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, sum, 0, 0, 0); });
}
#else
using DoubleAtom = void;
#endif

template <int Control> __device__ uint32_t dpp(uint32_t value) {
  return __builtin_amdgcn_update_dpp(0, int(value), Control, 0xf, 0xf, true);
}
template <int Pattern> __device__ uint32_t swizzle(uint32_t value) {
  return __builtin_amdgcn_ds_swizzle(int(value), Pattern);
}
__device__ inline uint32_t permute(uint32_t value, int source_lane) {
  return __builtin_amdgcn_ds_bpermute(4 * source_lane, int(value));
}
__device__ inline int lane() {
  return int(__builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)));
}
// The mask of the lanes where `fact` holds. Unlike the ballot builtins, this needs no wave size at
// compile time.
__device__ inline uint64_t lanes_where(bool fact) {
  constexpr int not_equal = 33; // LLVM's number for the comparison
  return __builtin_amdgcn_uicmp(fact, 0, not_equal);
}

// The block's size in one dimension, read from the dispatch packet, which is the same in all
// versions of code objects. Clang's builtins would need __oclc_ABI_version, which a HIP link by
// clang 22 does not define.
__device__ inline uint32_t block_extent(int dimension) {
  using Field = const __attribute__((address_space(4))) uint16_t;
  constexpr int workgroup_size_x = 2; // in hsa_kernel_dispatch_packet_t, after header and setup
  const uint32_t threads = ((Field *)__builtin_amdgcn_dispatch_ptr())[workgroup_size_x + dimension];
  __builtin_assume(threads - 1 < 1024);
  return threads;
}

} // namespace mgpu::amdgpu

namespace mgpu::target {

using amdgpu::SingleAtom, amdgpu::DoubleAtom;
constexpr bool ample_registers = false; // a kernel without launch bounds has 128
constexpr bool aligned_vectors = false;
constexpr bool async_copies = false;

__device__ inline int wave_size() { return int(__builtin_amdgcn_wavefrontsize()); }
__device__ inline void wave_barrier(int /*lanes*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
__device__ inline uint32_t broadcast(uint32_t value, int source_lane, int /*lanes*/) {
  return __builtin_amdgcn_readlane(int(value), source_lane);
}
__device__ inline uint32_t shuffle_xor(uint32_t value, int distance, int /*lanes*/) {
  return amdgpu::shuffle_xor(value, distance);
}

__device__ inline int calling_lanes() { return __builtin_popcountll(amdgpu::lanes_where(true)); }
__device__ inline int lanes_not_exited() { return calling_lanes(); }
__device__ inline bool whole_wave_calls() { return calling_lanes() == wave_size(); }
__device__ inline int lane_number() { return amdgpu::lane(); }
__device__ inline bool vote_all(bool fact) { return amdgpu::lanes_where(!fact) == 0; }
__device__ inline uint64_t ballot(bool fact) { return amdgpu::lanes_where(fact); }
__device__ inline uint32_t shuffle(uint32_t value, int source_lane) {
  return amdgpu::permute(value, source_lane);
}

__device__ inline bool is_private(const void *address) {
  return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void *)address);
}

__device__ inline int block_rank() {
  if (is_own_kernel) // whose blocks have one dimension, so that it need not read the packet
    return int(__builtin_amdgcn_workitem_id_x());
  return int(__builtin_amdgcn_workitem_id_x() +
             amdgpu::block_extent(0) *
                 (__builtin_amdgcn_workitem_id_y() +
                  amdgpu::block_extent(1) * __builtin_amdgcn_workitem_id_z()));
}
__device__ inline int block_size() {
  return int(amdgpu::block_extent(0) * amdgpu::block_extent(1) * amdgpu::block_extent(2));
}
__device__ inline int block_width() { return int(amdgpu::block_extent(0)); }
__device__ inline int block_index() { return int(__builtin_amdgcn_workgroup_id_x()); }
__device__ inline int block_count() {
  return int(__builtin_amdgcn_grid_size_x() / amdgpu::block_extent(0));
}
__device__ inline Offset team_index() {
  const Offset rows = __builtin_amdgcn_grid_size_y() / amdgpu::block_extent(1);
  return block_index() + block_count() * (__builtin_amdgcn_workgroup_id_y() +
                                          rows * __builtin_amdgcn_workgroup_id_z());
}
__device__ inline Offset team_count() {
  return Offset(block_count()) * (__builtin_amdgcn_grid_size_y() / amdgpu::block_extent(1)) *
         (__builtin_amdgcn_grid_size_z() / amdgpu::block_extent(2));
}
__device__ inline void block_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__device__ inline bool try_barrier_of_waves(int /*threads*/) { return false; }
__device__ inline void block_fence() { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup"); }
__device__ inline void pause() { __builtin_amdgcn_s_sleep(2); }
__device__ inline uint64_t launch_number() { return mgpu_dispatch_id(); }

// The LDS is static, so that the compiler counts it in the occupancy when it allocates registers,
// and refuses more than the GPU has.
template <int Bytes> __device__ void *block_memory() { return team_memory<Bytes>(); }

} // namespace mgpu::target

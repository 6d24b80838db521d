// AMD GPUs, with waves of 32 or 64.
#pragma once

#include "backends/amdgpu/atoms.hpp"
#include "backends/gpu_common.hpp"

#if defined(__gfx90a__) || defined(__gfx942__)
namespace mgpu {

__device__ inline void amdgpu::mfma_f64_16x16x4(double a, double b, double (&c)[4]) {
  using Double4 = double __attribute__((ext_vector_type(4)));
  const Double4 d =
      __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, Double4{c[0], c[1], c[2], c[3]}, 0, 0, 0);
#pragma unroll
  for (int e = 0; e < 4; ++e)
    c[e] = d[e];
}

namespace target {
using DoubleAtom = amdgpu::MfmaAtom;
} // namespace target

} // namespace mgpu
#else
namespace mgpu::target {
using DoubleAtom = void;
} // namespace mgpu::target
#endif

namespace mgpu::target {

constexpr bool aligned_vectors = false;

__device__ inline int wave_size() { return int(__builtin_amdgcn_wavefrontsize()); }
__device__ inline void wave_barrier(int /*lanes*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
__device__ inline uint32_t shuffle(uint32_t value, int source_lane, int /*lanes*/) {
  return __builtin_amdgcn_ds_bpermute(4 * source_lane, int(value));
}

__device__ inline bool is_private(const void *address) {
  return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void *)address);
}

// LLVM 19's OpenMP runtime has no printf that links for AMD GPUs.
__device__ inline void print(const char * /*format*/, const char * /*text*/, int /*number*/) {}

__device__ inline int block_rank() {
  return int(__builtin_amdgcn_workitem_id_x() +
             __builtin_amdgcn_workgroup_size_x() *
                 (__builtin_amdgcn_workitem_id_y() +
                  __builtin_amdgcn_workgroup_size_y() * __builtin_amdgcn_workitem_id_z()));
}
__device__ inline int block_size() {
  return __builtin_amdgcn_workgroup_size_x() * __builtin_amdgcn_workgroup_size_y() *
         __builtin_amdgcn_workgroup_size_z();
}
__device__ inline int block_index() { return int(__builtin_amdgcn_workgroup_id_x()); }
__device__ inline int block_count() {
  return int(__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x());
}
__device__ inline void block_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__device__ inline uint32_t signal_add(uint32_t *counter, uint32_t value) {
  return __scoped_atomic_fetch_add(counter, value, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
}
__device__ inline uint32_t signal_load(const uint32_t *counter) {
  return __scoped_atomic_load_n(counter, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_DEVICE);
}

template <int Bytes> __device__ void copy_async(void *shared, const void *global, bool valid) {
  copy_now<Bytes>(shared, global, valid);
}
__device__ inline void copy_commit() {}
template <int Pending> __device__ void copy_wait() {}

} // namespace mgpu::target

// The block-wide sort and scan of backends/device/block_primitives.hpp, by rocPRIM.
#pragma once

// From ROCm 7 on rocPRIM asserts, which would need AMD's device libraries.
#ifndef NDEBUG
#define NDEBUG
#endif
// rocPRIM 5.3's DPP code uses instructions that only gfx9 has.
#ifndef __GFX9__
#define ROCPRIM_DISABLE_DPP 1
#define ROCPRIM_DETAIL_USE_DPP false
#endif
// rocPRIM 5.3 and HIP 5 need a macro that later versions of clang deprecate or lack.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-pragma"
#if !defined(__AMDGCN_WAVEFRONT_SIZE) && defined(__GFX9__)
#define __AMDGCN_WAVEFRONT_SIZE 64
#elif !defined(__AMDGCN_WAVEFRONT_SIZE)
#define __AMDGCN_WAVEFRONT_SIZE 32
#endif
#pragma clang diagnostic pop
#if __clang_major__ > 19 // they also name these two, in code that mgpu never calls
extern "C" __device__ _Float16 __llvm_amdgcn_rcp_f16(_Float16);
using HalfPair = _Float16 __attribute__((ext_vector_type(2)));
extern "C" __device__ HalfPair __llvm_amdgcn_rcp_2f16(HalfPair);
#endif

#include <hip/hip_runtime.h>
#include <rocprim/functional.hpp> // the headers below need it, but do not include it

#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_scan.hpp>

// The only two functions that rocPRIM needs from AMD's device libraries. mgpu's blocks have one
// dimension.
extern "C" __device__ inline size_t __ockl_get_local_id(unsigned dimension) {
  return dimension == 0 ? __builtin_amdgcn_workitem_id_x() : 0;
}
#if HIP_VERSION < 50500000 // later ones have the builtin
extern "C" __device__ inline void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order,
                                                           __memory_scope) {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup"); // rocPRIM calls it around barriers
}
#endif

namespace mgpu {

// rocPRIM 3 deprecates the type behind its own storage_type.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

template <int Threads, int Each>
__device__ void sort_block(uint32_t (&keys)[Each], int first_bit, int end_bit) {
  using Sort = rocprim::block_radix_sort<uint32_t, Threads, Each>;
  __shared__ typename Sort::storage_type storage;
  Sort().sort(keys, storage, first_bit, end_bit);
  target::block_barrier();
}

template <int Threads, class Value> __device__ Scanned<Value> scan_block(Value own, Value zero) {
  using Scan = rocprim::block_scan<Value, Threads>;
  __shared__ typename Scan::storage_type storage;
  Scanned<Value> result;
  Scan().exclusive_scan(own, result.before, zero, result.total, storage,
                        [](Value a, Value b) { return a + b; });
  target::block_barrier();
  return result;
}

#pragma clang diagnostic pop

} // namespace mgpu

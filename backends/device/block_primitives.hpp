// Sort and scan within a block of a whole-GPU kernel: rocPRIM's on AMD, and CUB's on NVIDIA. All
// threads call together. Each function has its own shared memory, and ends with a barrier.
#pragma once

#include "backends/device/target.hpp"

namespace mgpu {

// A stable radix sort by bits first_bit to end_bit - 1. Each thread holds `Each` consecutive keys.
template <int Threads, int Each>
__device__ void sort_block(uint32_t (&keys)[Each], int first_bit, int end_bit);

template <class Value> struct Scanned {
  Value before, total;
};

// An exclusive prefix sum by an associative operator +, with the same bits on every run.
template <int Threads, class Value> __device__ Scanned<Value> scan_block(Value own, Value zero);

} // namespace mgpu

#if defined(__HIP__)
#include "backends/amdgpu/device/block_primitives.hpp"
#elif defined(__CUDA__)
#include "backends/nvptx/device/block_primitives.hpp"
#endif

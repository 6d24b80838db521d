// What Hopper's product kernel asks of its target. Addresses of 32 bits are in shared memory.
#pragma once

#include "backends/core/formats.hpp"

namespace mgpu::hopper {

__device__ inline uint32_t shared_address(const void *pointer);

// Of the blocks in a cluster. The barrier also publishes the mbarriers that they have initialised.
__device__ inline void cluster_barrier();

// A kernel starts while the one before it ends. It calls this before it touches global memory, and
// the next one may then start in turn.
__device__ inline void await_earlier_kernels();

// Of the 128 threads of a warpgroup.
__device__ inline void group_barrier(int group);

// The whole warpgroup calls these, to change its number of registers for each thread.
template <int Count> __device__ void claim_registers();
template <int Count> __device__ void yield_registers();

// An mbarrier's phase ends when `count` threads, and all bytes that they announced, have arrived.
__device__ inline void init_barrier(uint32_t barrier, int count);
__device__ inline void arrive_and_announce(uint32_t barrier, int bytes);
__device__ inline void arrive_in_block(uint32_t barrier, int block_in_cluster);
// Returns at once for parity 1 while the first phase lasts.
__device__ inline void await_phase(uint32_t barrier, uint32_t parity);

// Bulk copies, which report to a barrier. With `to_both`, the box goes to the same place, and the
// same barrier, in both blocks of the cluster.
__device__ inline void copy_box(uint32_t to, const void *tensor_map, int element, int line,
                                int matrix, uint32_t barrier, bool to_both);
__device__ inline void copy_bytes(uint32_t to, const void *from, int bytes, uint32_t barrier);

__device__ inline void prefetch_map(const void *tensor_map);

// A thread publishes its writes to shared memory before a barrier, and another then stores the box.
// That one awaits its stores before their source changes, or the block ends.
__device__ inline void publish_to_copies();
__device__ inline void store_box(uint32_t from, const void *tensor_map, int element, int line,
                                 int matrix);
__device__ inline void await_stores();

// An operand of wgmma in shared memory. See "Matrix Descriptor Format" in the PTX ISA.
constexpr uint64_t descriptor(uint32_t address, int leading_bytes, int stride_bytes,
                              bool is_swizzled) {
  return (address & 0x3ffff) >> 4 | uint64_t(leading_bytes) >> 4 << 16 |
         uint64_t(stride_bytes) >> 4 << 32 | uint64_t(is_swizzled) << 62;
}

// A wgmma of 64 rows, and 32 bytes of depth, or 64 if A is 2:4 sparse.
struct Wgmma {
  int cols;
  Format a, b;
  bool a_by_span, b_by_span; // M- or N-major, which only 16-bit formats may be
  bool is_sparse;
};

// Starts sums = A B, or sums += A B. Sum 4j + 2h + e of lane l in warp w is that of row
// 16w + 8h + l / 4 and column 8j + 2(l % 4) + e. A batch of them starts with open_batch.
template <Wgmma W>
__device__ void wgmma(uint32_t *sums, uint64_t a, uint64_t b, bool adds, uint32_t indices);
__device__ inline void open_batch();
__device__ inline void close_batch();
// Waits for all but the last Pending batches.
template <int Pending> __device__ void await_batches();
// Keeps the compiler from moving other uses of a sum across the functions above.
__device__ inline void pin(uint32_t &sum);
// A sparse wgmma reads its indices while it runs, but ptxas frees their registers when it starts.
// This uses them once more. `address` is any of shared memory.
__device__ inline void hold_until_here(const uint32_t (&indices)[2], uint32_t address);
// Zeroes a sum here, and not in some later place among the wgmmas, which would serialise them.
__device__ inline void clear(uint32_t &sum);

} // namespace mgpu::hopper

#ifdef __NVPTX__
#include "backends/nvptx/device/warpgroup_instructions.hpp"
#endif

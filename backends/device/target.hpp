// What kernels may ask of a target. The header named by MGPU_TARGET_HEADER defines these functions,
// and also:
//
//   SingleAtom        the single-precision matrix instruction, or void
//   DoubleAtom        the same for double precision
//   register_order    the largest real matrix that a thread holds in registers
//   ample_registers   whether it can in any kernel, with code for sizes that only the run knows
//   aligned_vectors   whether 16-byte accesses need 16-byte alignment, which is then tested for
//   async_copies      whether it has copy_async
#pragma once

#include "backends/core/gpus.hpp"
#include "backends/device/atom.hpp"

namespace mgpu::target {

// Lanes 0 to lanes - 1 of a wave, which call together.
__device__ inline int wave_size();
__device__ inline void wave_barrier(int lanes);
// All name the same source.
__device__ inline uint32_t broadcast(uint32_t value, int source_lane, int lanes);
// The value of the lane whose number differs in the one bit of `distance`, a constant. Any value if
// that lane does not call.
__device__ inline uint32_t shuffle_xor(uint32_t value, int distance, int lanes);

// The threads of the innermost OpenMP parallel region, or of a HIP, CUDA or ompx_bare block. All of
// them ask together, or else all of one wave.
struct TeamPlace {
  int rank, size;
};
__device__ inline TeamPlace place_in_team(bool whole_team_calls);
__device__ inline void team_barrier(int rank, int size);

// Among the teams or blocks of the kernel, in all its dimensions.
__device__ inline Offset team_index();
__device__ inline Offset team_count();

// Memory that the team shares, aligned to 16 bytes. The whole team asks together.
constexpr int team_scratch_bytes = 512;
__device__ inline void *team_scratch();

// Whether this thread stands for an idle team, which fork_team then sets to work(rank, size).
// Whoever may ask calls keep_kernel_mode first, on every path.
__device__ inline void keep_kernel_mode();
__device__ inline bool leads_idle_team();
template <class Result, class Work> __device__ Result fork_team(const Work &work);
// Whether the kernel is one parallel region.
__device__ inline bool has_no_idle_threads();

// Where the plugin does not prevent it, OpenMP's optimiser may have every thread of a block repeat
// a kernel's sequential code, each with its own copy of the local arrays. If the first of these
// allows that, the second tells by an output that is not local, and then waits for the block.
__device__ inline bool may_repeat_calls();
__device__ inline bool joins_repeated_call(const void *shared_output);
__device__ inline bool is_first_of_block();
// Gives each thread's local array the contents of the first thread's. It leaves others alone.
__device__ inline void copy_from_first_thread(void *array, Offset bytes);

// Whether other threads cannot reach the memory.
__device__ inline bool is_private(const void *address);

// Whether the optimiser sees the array itself. To look at such an address keeps it in memory.
__device__ inline bool is_known_array(const void *address);

// Whether the user's link finds the size constant.
__device__ inline bool is_known_size(Int size);

template <class R> __device__ void atomic_add(R *address, R value);

// The rest exists on GPUs alone.

// Prints where the toolchain can. The format may use a %s and then a %d.
__device__ inline void print(const char *format, const char *text, int number);

// The lanes of the wave that are at this call together.
__device__ inline int calling_lanes();
// Those that have not left the kernel, all of which must call.
__device__ inline int lanes_not_exited();

// Whether all lanes of the wave are at this call together. The next three need that.
__device__ inline bool whole_wave_calls();
__device__ inline int lane_number();
__device__ inline bool vote_all(bool fact);
// Each names its own source.
__device__ inline uint32_t shuffle(uint32_t value, int source_lane);

__device__ inline int block_rank();
__device__ inline int block_size();
__device__ inline int block_width(); // its first dimension
__device__ inline int block_index();
__device__ inline int block_count();
__device__ inline void block_barrier();
// For the block's first threads, which are whole waves. False if the GPU has no such barrier.
__device__ inline bool try_barrier_of_waves(int threads);
// Orders this thread's accesses before it and after it, as the block sees them.
__device__ inline void block_fence();
// Differs from that of the launches before.
__device__ inline uint64_t launch_number();

// An address that the compiler then knows to be in global memory.
template <class T> __device__ T *in_global_memory(uintptr_t address);

// Shared memory in a user's kernel, aligned to 16 bytes.
template <int Bytes> __device__ void *team_memory();

// The shared memory of the kernel's BlockShape, aligned to 16 bytes.
template <int Bytes> __device__ void *block_memory();

// Ordered with the accesses of the whole GPU: the first releases, the second acquires.
__device__ inline uint32_t fetch_add_release(uint32_t *counter, uint32_t value);
__device__ inline uint32_t load_acquire(const uint32_t *counter);

// Whole words that other blocks see soon, in no order with any other access.
__device__ inline void store_relaxed(uint64_t *place, uint64_t word);
__device__ inline uint64_t load_relaxed(const uint64_t *place);

// Starts to copy from global to shared memory, or else to write zeros. Both addresses are aligned
// to Bytes. copy_wait returns once all but the last Pending commits have arrived.
template <int Bytes> __device__ void copy_async(void *shared, const void *global, bool valid);
__device__ inline void copy_commit();
template <int Pending> __device__ void copy_wait();

} // namespace mgpu::target

#include MGPU_TARGET_HEADER

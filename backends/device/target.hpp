// The target contract: all that kernels may ask of a target. The header named by MGPU_TARGET_HEADER
// defines these functions, and also:
//
//   SingleAtom        the single-precision matrix instruction, or void
//   DoubleAtom        the same for double precision
//   register_order    the largest real matrix that a thread holds in registers
//   ample_registers   whether any kernel has the registers for that, even with run-time sizes
//   aligned_vectors   whether 16-byte accesses need 16-byte alignment, which is then tested for
//   async_copies      whether the target has copy_async
#pragma once

#include "backends/core/gpus.hpp"
#include "backends/device/atom.hpp"

namespace mgpu::target {

// Operations within a wave. Lanes 0 to lanes - 1 call together.
__device__ inline int wave_size();
__device__ inline void wave_barrier(int lanes);
// All lanes must name the same source lane.
__device__ inline uint32_t broadcast(uint32_t value, int source_lane, int lanes);
// The value of lane (own lane XOR distance), where `distance` is a constant power of two. The
// result is unspecified if that lane does not call.
__device__ inline uint32_t shuffle_xor(uint32_t value, int distance, int lanes);

// A thread's place in its team: the threads of the innermost OpenMP parallel region, or of a HIP,
// CUDA or ompx_bare block. Either the whole team calls place_in_team together, or one whole wave
// does.
struct TeamPlace {
  int rank, size;
};
__device__ inline TeamPlace place_in_team(bool whole_team_calls);
__device__ inline void team_barrier(int rank, int size);

// The team's index among all teams or blocks of the kernel, flattened over its dimensions.
__device__ inline Offset team_index();
__device__ inline Offset team_count();

// Scratch memory that the team shares, aligned to 16 bytes. The whole team calls together.
constexpr int team_scratch_bytes = 512;
__device__ inline void *team_scratch();

// leads_idle_team tells whether this is the main thread of an OpenMP team whose workers are idle.
// If so, fork_team wakes them to run work(rank, size). Code that may ask must first call
// keep_kernel_mode on every path, which stops OpenMP's optimiser from making the kernel SPMD.
__device__ inline void keep_kernel_mode();
__device__ inline bool leads_idle_team();
template <class Result, class Work> __device__ Result fork_team(const Work &work);
// Whether all threads of the kernel are active throughout, as in HIP, CUDA and SPMD kernels.
__device__ inline bool has_no_idle_threads();

// Without the plugin, OpenMP's optimiser may make a kernel SPMD, so that every thread of a block
// repeats its sequential code, each with its own copy of the local arrays. may_repeat_calls tells
// whether that is possible here. joins_repeated_call then detects it, by comparing the lanes'
// addresses of an output that is not local, and if so waits at the block's barrier.
__device__ inline bool may_repeat_calls();
__device__ inline bool joins_repeated_call(const void *shared_output);
__device__ inline bool is_first_of_block();
// Copies the first thread's local array to every other thread's. It ignores arrays that are not
// local.
__device__ inline void copy_from_first_thread(void *array, Offset bytes);

// Whether the address is in the thread's private (local) memory, which others cannot reach.
__device__ inline bool is_private(const void *address);

// Whether the optimiser sees the array's definition. Code must not inspect such an address, for
// example its alignment, since that would keep the array out of registers.
__device__ inline bool is_known_array(const void *address);

// Whether the size is a constant once the user's link has inlined the call.
__device__ inline bool is_known_size(Int size);

template <class R> __device__ void atomic_add(R *address, R value);

// The rest exists on GPUs alone.

// Prints, on AMD when the program ends. The format may use a %s and then a %d.
__device__ inline void print(const char *format, const char *text, int number);

// The number of the wave's lanes that are active at this call.
__device__ inline int calling_lanes();
// The number of the wave's lanes that have not left the kernel. All of them must call.
__device__ inline int lanes_not_exited();

// Whether all lanes of the wave are active at this call. The next four functions need that.
__device__ inline bool whole_wave_calls();
__device__ inline int lane_number();
__device__ inline bool vote_all(bool fact);
// A bit for each lane where the fact holds.
__device__ inline uint64_t ballot(bool fact);
// Each lane names its own source lane.
__device__ inline uint32_t shuffle(uint32_t value, int source_lane);

__device__ inline int block_rank();
__device__ inline int block_size();
__device__ inline int block_width(); // its first dimension
__device__ inline int block_index();
__device__ inline int block_count();
__device__ inline void block_barrier();
// A barrier for the block's first `threads` threads, which must be whole waves. Returns false,
// without waiting, if the GPU has no such barrier.
__device__ inline bool try_barrier_of_waves(int threads);
// A memory fence at block scope.
__device__ inline void block_fence();
// Lets other waves run for about 100 ns, in a loop that waits for them.
__device__ inline void pause();
// A number that differs from those of earlier launches.
__device__ inline uint64_t launch_number();

// Makes a pointer that the compiler knows to be in global memory.
template <class T> __device__ T *in_global_memory(uintptr_t address);

// Shared memory in a user's kernel, aligned to 16 bytes.
template <int Bytes> __device__ void *team_memory();

// The shared memory that a whole-GPU kernel's BlockShape asks for, aligned to 16 bytes.
template <int Bytes> __device__ void *block_memory();

// Relaxed atomics on integers in global or shared memory. The first two return the old value.
template <class N> __device__ N fetch_add(N *counter, N value);
template <class N> __device__ N compare_and_swap(N *word, N expected, N desired);
__device__ inline void set_bits(uint32_t *word, uint32_t bits);

// Atomics that synchronise at device scope.
__device__ inline uint32_t fetch_add_release(uint32_t *counter, uint32_t value);
__device__ inline uint32_t load_acquire(const uint32_t *counter);

// Relaxed atomics at device scope: other blocks see the whole word soon, but in no order with any
// other access.
__device__ inline void store_relaxed(uint64_t *place, uint64_t word);
__device__ inline uint64_t load_relaxed(const uint64_t *place);

// Starts an asynchronous copy (cp.async) from global to shared memory, or writes zeros unless
// `valid`. Both addresses are aligned to Bytes. copy_commit closes a batch of copies, and copy_wait
// returns once all but the last Pending batches have arrived.
template <int Bytes> __device__ void copy_async(void *shared, const void *global, bool valid);
__device__ inline void copy_commit();
template <int Pending> __device__ void copy_wait();

} // namespace mgpu::target

#include MGPU_TARGET_HEADER

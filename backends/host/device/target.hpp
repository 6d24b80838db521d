// The target contract (backends/device/target.hpp) for CPUs: the host, and OpenMP's host device. A
// wave is one thread.
#pragma once

// GCC's OpenMP interface, which LLVM's runtime has too. Weak, for programs without OpenMP.
extern "C" {
MGPU_WEAK __attribute__((visibility("default"))) int omp_get_level();
MGPU_WEAK __attribute__((visibility("default"))) int omp_get_thread_num();
MGPU_WEAK __attribute__((visibility("default"))) int omp_get_num_threads();
MGPU_WEAK __attribute__((visibility("default"))) int omp_get_team_num();
MGPU_WEAK __attribute__((visibility("default"))) int omp_get_num_teams();
MGPU_WEAK __attribute__((visibility("default"))) void GOMP_barrier();
MGPU_WEAK __attribute__((visibility("default"))) void *GOMP_single_copy_start();
MGPU_WEAK __attribute__((visibility("default"))) void GOMP_single_copy_end(void *data);
MGPU_WEAK __attribute__((visibility("default"))) void
GOMP_parallel(void (*region)(void *), void *data, unsigned threads, unsigned flags);
}

namespace mgpu::target {

using SingleAtom = void;
using DoubleAtom = void;
constexpr int register_order = 0;
constexpr bool ample_registers = false;
constexpr bool aligned_vectors = false;
constexpr bool async_copies = false;

inline int wave_size() { return 1; }
inline void wave_barrier(int /*lanes*/) {}
inline uint32_t broadcast(uint32_t value, int /*source_lane*/, int /*lanes*/) { return value; }
inline uint32_t shuffle_xor(uint32_t value, int /*distance*/, int /*lanes*/) { return value; }

inline TeamPlace place_in_team(bool /*whole_team_calls*/) {
  // Directly inside `teams`, LLVM's omp_get_num_threads counts the idle threads too.
  if (!omp_get_level || omp_get_level() == 0)
    return {0, 1};
  return {omp_get_thread_num(), omp_get_num_threads()};
}
inline void team_barrier(int /*rank*/, int /*size*/) { GOMP_barrier(); }
inline Offset team_index() { return omp_get_team_num ? omp_get_team_num() : 0; }
inline Offset team_count() { return omp_get_num_teams ? omp_get_num_teams() : 1; }

inline void *team_scratch() {
  alignas(16) static thread_local unsigned char scratch[team_scratch_bytes];
  if (void *chosen = GOMP_single_copy_start())
    return chosen;
  GOMP_single_copy_end(scratch);
  return scratch;
}

inline void keep_kernel_mode() {}
inline bool leads_idle_team() { return omp_get_level() == 0; }

template <class Result, class Work> Result fork_team(const Work &work) {
  Result result = 0;
  auto region = [&] {
    const TeamPlace place = place_in_team(true);
    const Result own = work(place.rank, place.size);
    if (place.rank == 0)
      result = own;
  };
  GOMP_parallel([](void *data) { (*static_cast<decltype(region) *>(data))(); }, &region, 0, 0);
  return result;
}

inline bool may_repeat_calls() { return false; }
inline bool joins_repeated_call(const void * /*shared_output*/) { return false; }
inline bool is_first_of_block() { return true; }
inline void copy_from_first_thread(void * /*array*/, Offset /*bytes*/) {}

inline bool is_private(const void * /*address*/) { return false; }
inline bool is_known_array(const void * /*address*/) { return false; }

template <class R> void atomic_add(R *address, R value) {
  __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

} // namespace mgpu::target

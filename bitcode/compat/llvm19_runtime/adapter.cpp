// What code from LLVM 22 needs of OpenMP's device runtime, on top of LLVM 19's.
#include "backends/openmp/runtime.hpp"

extern "C" {
int omp_get_team_num();
int omp_get_num_teams();
uint32_t __kmpc_get_hardware_thread_id_in_block();
void __kmpc_parallel_51(void *location, int32_t thread, int32_t condition, int32_t threads,
                        int32_t binding, void *region, void *wrapper, void **arguments,
                        int64_t count);

MGPU_WEAK MGPU_LINK_INLINE void __kmpc_parallel_60(void *location, int32_t thread,
                                                   int32_t condition, int32_t threads,
                                                   int32_t binding, void *region, void *wrapper,
                                                   void **arguments, int64_t count,
                                                   int32_t /*is_strict*/) {
  __kmpc_parallel_51(location, thread, condition, threads, binding, region, wrapper, arguments,
                     count);
}

#ifdef __AMDGCN__
// Code object version 5 and later, which lay out a kernel's hidden arguments alike.
MGPU_WEAK extern __attribute__((address_space(4))) const int __oclc_ABI_version = 500;
#endif
}

namespace mgpu {
namespace {

// Those of the iterations from `first` to `end` that fall to one of `size` workers.
template <class Visit>
MGPU_LINK_INLINE void for_share(uint64_t first, uint64_t end, uint64_t rank, uint64_t size,
                                uint64_t chunk, Visit visit) {
  if (chunk <= 1) {
    for (uint64_t i = first + rank; i < end; i += size)
      visit(i);
    return;
  }
  for (uint64_t start = first + rank * chunk; start < end; start += size * chunk)
    for (uint64_t i = start; i < min(end, start + chunk); ++i)
      visit(i);
}

template <class Visit>
MGPU_LINK_INLINE void for_share_of_all_teams(uint64_t count, uint64_t threads, uint64_t team_chunk,
                                             uint64_t thread_chunk, Visit visit) {
  const uint64_t team = omp_get_team_num(), teams = omp_get_num_teams();
  const uint64_t thread = __kmpc_get_hardware_thread_id_in_block();
  if (team_chunk == 0)
    return for_share(0, count, team * threads + thread, teams * threads, thread_chunk, visit);
  for (uint64_t first = team * team_chunk; first < count; first += teams * team_chunk)
    for_share(first, min(count, first + team_chunk), thread, threads, thread_chunk, visit);
}

} // namespace

// flang's loops. LLVM 19 has their names with one argument less, and runs one iteration too many,
// so the plugin sends the calls here. The last argument promises an iteration for each thread.
#define MGPU_LOOPS(suffix, N)                                                                      \
  extern "C" MGPU_WEAK MGPU_LINK_INLINE void mgpu_for_static_loop_##suffix(                        \
      void *, void (*body)(N, void *), void *shared, N count, N threads, N chunk, uint8_t) {       \
    for_share(0, count, omp_get_thread_num(), threads, chunk,                                      \
              [=](uint64_t i) { body(N(i), shared); });                                            \
  }                                                                                                \
  extern "C" MGPU_WEAK MGPU_LINK_INLINE void mgpu_distribute_static_loop_##suffix(                 \
      void *, void (*body)(N, void *), void *shared, N count, N chunk, uint8_t) {                  \
    for_share(0, count, omp_get_team_num(), omp_get_num_teams(), chunk,                            \
              [=](uint64_t i) { body(N(i), shared); });                                            \
  }                                                                                                \
  extern "C" MGPU_WEAK MGPU_LINK_INLINE void mgpu_distribute_for_static_loop_##suffix(             \
      void *, void (*body)(N, void *), void *shared, N count, N threads, N team_chunk,             \
      N thread_chunk, uint8_t) {                                                                   \
    for_share_of_all_teams(count, threads, team_chunk, thread_chunk,                               \
                           [=](uint64_t i) { body(N(i), shared); });                               \
  }
MGPU_LOOPS(4u, uint32_t)
MGPU_LOOPS(8u, uint64_t)

// A visible name, for which every link takes this member.
extern "C" MGPU_WEAK __attribute__((visibility("protected"))) const char mgpu_adapter_anchor = 0;

} // namespace mgpu

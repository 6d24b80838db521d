// Stands in for the OpenMP device runtime in HIP and CUDA programs. There a kernel is one parallel
// region, and its block is the team. The real runtime's definitions replace these.
#include "backends/target.hpp"

extern "C" {

MGPU_WEAK int mgpu_level_without_openmp() { return 1; }
MGPU_WEAK int omp_get_level() __attribute__((alias("mgpu_level_without_openmp")));
MGPU_WEAK int omp_get_thread_num() { return mgpu::target::block_rank(); }
MGPU_WEAK int omp_get_num_threads() { return mgpu::target::block_size(); }
MGPU_WEAK void __kmpc_barrier(void *, int32_t) { mgpu::target::block_barrier(); }
MGPU_WEAK void __kmpc_parallel_51(void *, int32_t, int32_t, int32_t, int, void *, void *, void **,
                                  int64_t) {
  __builtin_trap();
}
}

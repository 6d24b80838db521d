// Stands in for the OpenMP device runtime in HIP and CUDA programs. There a kernel is one parallel
// region, and its block is the team. The real runtime's definitions replace these.
#include "backends/target.hpp"

extern "C" {

MGPU_UNINITIALIZED MGPU_WEAK
__shared__ mgpu::openmp::TeamState mgpu_stub_team_state asm("_ZN4ompx5state9TeamStateE");

MGPU_WEAK extern const int __omp_rtl_debug_kind = 0;

MGPU_WEAK int mgpu_rank_without_openmp() { return mgpu::target::block_rank(); }
MGPU_WEAK int omp_get_thread_num() __attribute__((alias("mgpu_rank_without_openmp")));
MGPU_WEAK int omp_get_num_threads() { return mgpu::target::block_size(); }
MGPU_WEAK int omp_get_max_threads() { return mgpu::target::block_size(); }
MGPU_WEAK int omp_get_thread_limit() { return mgpu::target::block_size(); }
MGPU_WEAK int8_t __kmpc_is_spmd_exec_mode() { return 1; }
MGPU_WEAK void __kmpc_barrier(void *, int32_t) { mgpu::target::block_barrier(); }
MGPU_WEAK void __kmpc_barrier_simple_generic(void *, int32_t) { mgpu::target::block_barrier(); }
}

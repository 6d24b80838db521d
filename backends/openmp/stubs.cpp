// Lets HIP and CUDA programs link without the OpenMP device runtime, whose definitions replace
// these. No kernel of such a program reaches them.
#include "backends/device/target.hpp"

extern "C" {

MGPU_UNINITIALIZED MGPU_WEAK
__shared__ mgpu::openmp::TeamState mgpu_stub_team_state asm("_ZN4ompx5state9TeamStateE");
MGPU_UNINITIALIZED MGPU_WEAK __shared__ uint32_t mgpu_stub_is_spmd_mode asm("IsSPMDMode");

MGPU_WEAK int mgpu_rank_without_openmp() { return mgpu::target::block_rank(); }
MGPU_WEAK int omp_get_thread_num() __attribute__((alias("mgpu_rank_without_openmp")));
MGPU_WEAK int omp_get_num_threads() { return mgpu::target::block_size(); }
MGPU_WEAK int omp_get_max_threads() { return mgpu::target::block_size(); }
MGPU_WEAK int omp_get_thread_limit() { return mgpu::target::block_size(); }
MGPU_WEAK int8_t __kmpc_is_spmd_exec_mode() { return 1; }
MGPU_WEAK void __kmpc_barrier_simple_generic(void *, int32_t) { mgpu::target::block_barrier(); }
}

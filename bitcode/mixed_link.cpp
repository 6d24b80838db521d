// Finds out who took part in the device link, from whose definitions won. LTO folds the answer.
#include "backends/openmp/gpu_runtime.hpp"

extern "C" {

MGPU_WEAK int mgpu_rank_without_openmp();
MGPU_WEAK void mgpu_marker_without_hip();
void __cxa_deleted_virtual();

MGPU_WEAK MGPU_LINK_INLINE bool mgpu_link_mixes_hip_and_openmp() {
  return &omp_get_thread_num != &mgpu_rank_without_openmp &&
         &__cxa_deleted_virtual != &mgpu_marker_without_hip;
}
}

// The part of LLVM's OpenMP device runtime that mgpu calls, and what it learns about the link.
#pragma once

#include "backends/language.hpp"

extern "C" {
__device__ int omp_get_level();
__device__ int omp_get_thread_num();
__device__ int omp_get_num_threads();
__device__ void __kmpc_barrier(void *location, int32_t thread);
__device__ void __kmpc_parallel_51(void *location, int32_t thread, int32_t condition,
                                   int32_t threads, int binding, void *region, void *wrapper,
                                   void **arguments, int64_t argument_count);

// Whether HIP kernels share this link with the OpenMP runtime, whose state they never set up.
__device__ bool mgpu_link_mixes_hip_and_openmp();
}

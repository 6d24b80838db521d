/* Kernels for an object without -foffload-lto, which has its own copy of the team state. */
#include "contexts.h"

static void threads_outside_lto(Row *x, Row *y, int size) {
#pragma omp target teams distribute parallel for thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
}

static void teams_outside_lto(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p) {
#ifdef COLLECTIVE
#pragma omp parallel
    ADD(mgpu_team_daxpy, p);
#else
    ADD(cblas_daxpy, p);
#endif
#ifdef PARALLEL_REGION
#pragma omp parallel
    y[p][0] = 0;
#endif
  }
}

void stateless_contexts(int size) {
  CHECK(threads_outside_lto, size);
  CHECK(teams_outside_lto, size);
}

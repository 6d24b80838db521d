/* Kernels for an object without -foffload-lto, which has its own copy of the team state. */
#include "contexts.h"

static void threads_outside_lto(Row *x, Row *y, int size) {
#pragma omp target teams distribute parallel for thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
}

static void teams_outside_lto(Row *x, Row *y, int size) {
#ifdef PARALLEL_REGION
  struct {
    double shift, slope;
  } line = {size, size};
#pragma omp target teams distribute firstprivate(line) thread_limit(size) MAPS
#else
#pragma omp target teams distribute thread_limit(size) MAPS
#endif
  for (int p = 0; p < ROWS; ++p) {
#ifdef COLLECTIVE
#pragma omp parallel
    ADD(mgpu_team_daxpy, p);
#else
    ADD(cblas_daxpy, p);
#endif
#ifdef PARALLEL_REGION
#pragma omp parallel
    y[p][0] = line.shift + line.slope * p;
#endif
  }
}

void stateless_contexts(int size) {
  CHECK(threads_outside_lto, size);
  CHECK(teams_outside_lto, size);
}

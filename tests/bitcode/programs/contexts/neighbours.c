/* OpenMP kernels of each mode. What they leave in shared memory meets the kernels that follow. */
#include "contexts.h"

static void spmd_neighbour(Row *x, Row *y, int size) {
#pragma omp target teams distribute parallel for num_teams(2000) MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
}

static void generic_neighbour(Row *x, Row *y, int size) {
#pragma omp target teams distribute num_teams(2000) MAPS
  for (int p = 0; p < ROWS; ++p) {
    __asm__ volatile(""); /* keeps the mode */
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
#pragma omp parallel num_threads(size)
#ifdef NO_COLLECTIVE
#pragma omp single
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
#else
    mgpu_team_daxpy(N, 1, x[p], 1, y[p], 1);
#endif
  }
}

void neighbour_contexts(void) {
  const int sizes[] = {128, 1, 8, 33, 65};
  for (int i = 0; i < 5; ++i) {
    stateless_contexts(sizes[i]);
    CHECK(spmd_neighbour, 0);
    stateless_contexts(sizes[i]);
    CHECK(generic_neighbour, 64);
    stateless_contexts(sizes[i]);
  }
}

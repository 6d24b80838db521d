/* Standard names inside `parallel`, where each thread has its own problem. */
#include "contexts.h"

static void combined(Row *x, Row *y, int size) {
#pragma omp target teams distribute parallel for thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
}

static void conditional(Row *x, Row *y, int size) {
#pragma omp target parallel for if (parallel : size > 1) MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
}

static void generic_loop(Row *x, Row *y, int size) {
#pragma omp target teams loop MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
}

static void one_thread_of_many(Row *x, Row *y, int size) {
#pragma omp target teams num_teams(ROWS) thread_limit(size) MAPS
#pragma omp parallel
  for (int p = omp_get_team_num(); p < ROWS; p += omp_get_num_teams()) {
#pragma omp single
    cblas_daxpy(N, 4, x[p], 1, y[p], 1);
#pragma omp masked filter(omp_get_num_threads() - 1)
    cblas_daxpy(N, -1, x[p], 1, y[p], 1);
#pragma omp barrier
#pragma omp sections
    {
#pragma omp section
      cblas_daxpy(N / 2, -1, x[p], 1, y[p], 1);
#pragma omp section
      cblas_daxpy(N / 2, -1, x[p] + N / 2, 1, y[p] + N / 2, 1);
    }
  }
}

/* The first call keeps the kernel in generic mode, where the loop is a function of its own. */
static void beside_a_team_call(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(LARGE_LIMIT) MAPS
  for (int p = 0; p < ROWS; ++p) {
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
#pragma omp parallel for
    for (int i = 0; i < N; i += size) {
      const double one = 1;
      cblas_dgemm(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, size, size / 10, size / 10, 1,
                  x[p] + i, size, &one, size / 10, 1, y[p] + i, size);
    }
  }
}

void parallel_contexts(void) {
  const int sizes[] = {1, 33, 128};
  for (int i = 0; i < 3; ++i) {
    CHECK(combined, sizes[i]);
    CHECK(conditional, sizes[i]);
    CHECK(one_thread_of_many, sizes[i]);
  }
  CHECK(generic_loop, 0);
  CHECK(beside_a_team_call, 10);
}

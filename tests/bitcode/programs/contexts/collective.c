/* Collective calls in OpenMP's kernels. */
#include "contexts.h"

/* The sum needs the barriers, and every thread must get it. */
#define ADD_AND_SUM(scope, p)                                                                      \
  do {                                                                                             \
    ADD(mgpu_##scope##_daxpy, p);                                                                  \
    if (mgpu_##scope##_dasum(N, y[p], 1) != N + 2 * ROW_SUM(p))                                    \
      y[p][0] = -1;                                                                                \
  } while (0)

static void whole_team(Row *x, Row *y, int size) {
#pragma omp target teams num_teams(5) thread_limit(size) MAPS
#pragma omp parallel
  for (int p = omp_get_team_num(); p < ROWS; p += omp_get_num_teams())
    ADD_AND_SUM(team, p);
}

static void part_of_a_team(Row *x, Row *y, int size) {
#pragma omp target teams distribute num_teams(5) thread_limit(256) MAPS
  for (int p = 0; p < ROWS; ++p) {
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] = 1;
#pragma omp parallel num_threads(size)
    ADD_AND_SUM(team, p);
  }
}

/* Without the plugin, ptxas holds this kernel's limit against every function that the program calls
   by address. */
static void part_of_a_generic_team(Row *x, Row *y, int size) {
#pragma omp target teams distribute num_teams(5) thread_limit(WITH_PLUGIN ? 1024 : 256) MAPS
  for (int p = 0; p < ROWS; ++p) {
    __asm__ volatile(""); /* keeps the mode */
#pragma omp parallel num_threads(size)
    ADD_AND_SUM(team, p);
  }
}

static void first_wave(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(128) MAPS
  for (int p = 0; p < ROWS; ++p) {
#pragma omp parallel num_threads(size < WAVE_SIZE ? size : WAVE_SIZE)
    ADD_AND_SUM(wave, p);
  }
}

static void outside_parallel(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD_AND_SUM(team, p);
}

static void outside_a_parallel_loop(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p) {
    mgpu_team_daxpy(N, 1, x[p], 1, y[p], 1);
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] += x[p][i];
  }
}

void collective_contexts(void) {
  const int sizes[] = {1, 8, 32, 33, 64, 100, 128, 200};
  for (int i = 0; i < 8; ++i) {
    CHECK(whole_team, sizes[i]);
    CHECK(part_of_a_team, sizes[i]);
    CHECK(part_of_a_generic_team, sizes[i]);
    CHECK(first_wave, sizes[i]);
#if !defined(__OPTIMIZE__) && !WITH_PLUGIN
    if (sizes[i] % WAVE_SIZE == 1) /* the call stops there, and asks for the plugin */
      continue;
#endif
    CHECK(outside_parallel, sizes[i]);
    CHECK(outside_a_parallel_loop, sizes[i]);
  }
}

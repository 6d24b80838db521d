/* ompx_bare kernels, which have no team state. */
#include "contexts.h"

#include <ompx.h>

static void bare_threads(Row *x, Row *y, int size) {
#pragma omp target teams ompx_bare num_teams((ROWS + size - 1) / size) thread_limit(size) MAPS
  {
    const int p = ompx_block_id_x() * size + ompx_thread_id_x();
    if (p < ROWS)
      ADD(cblas_daxpy, p);
  }
}

static void bare_blocks(Row *x, Row *y, int size) {
#pragma omp target teams ompx_bare num_teams(ROWS) thread_limit(size) MAPS
  {
    const int p = ompx_block_id_x();
    ADD(mgpu_team_daxpy, p);
    if (mgpu_team_dasum(N, y[p], 1) != N + 2 * ROW_SUM(p))
      y[p][0] = -1;
  }
}

static void bare_waves(Row *x, Row *y, int size) {
#pragma omp target teams ompx_bare num_teams(ROWS) thread_limit(size) MAPS
  if (ompx_thread_id_x() / WAVE_SIZE == (size - 1) / WAVE_SIZE)
    ADD(mgpu_wave_daxpy, ompx_block_id_x());
}

void stateless_contexts(int size) {
  CHECK(bare_threads, size);
  CHECK(bare_blocks, size);
  CHECK(bare_waves, size);
}

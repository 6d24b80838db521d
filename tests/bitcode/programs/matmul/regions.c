// Low-precision products in OpenMP: by a team's main thread, by each thread, and by the grid.
#include "problem.h"

static struct Problem problem;

int main(void) {
  struct Problem *p = &problem;
  fill(p, MGPU_BFLOAT16);
#pragma omp target teams num_teams(1) thread_limit(128) map(p[ : 1])
  {
    const mgpu_fusion fusion = BIAS_AND_RELU(p);
    mgpu_matmul(PRODUCT(p, MGPU_BFLOAT16, m, k), &fusion);
  }
  int all_right = is_right(p, MGPU_BFLOAT16, m, k, "main thread");

  fill(p, MGPU_E4M3);
#pragma omp target teams distribute parallel for map(p[ : 1])
  for (size_t row = 0; row < m; ++row) {
    const mgpu_fusion fusion = BIAS_AND_RELU(p);
    mgpu_matmul(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, 1, n, k, 1, p->a + row, MGPU_E4M3, m,
                p->b, MGPU_E4M3, k, 0, p->c + row, MGPU_FLOAT, m, &fusion);
  }
  all_right &= is_right(p, MGPU_E4M3, m, k, "threads");

  fill(p, MGPU_INT8);
#pragma omp target teams num_teams(2) thread_limit(128) map(p[ : 1])
#pragma omp parallel
  {
    const mgpu_fusion fusion = BIAS_AND_RELU(p);
    mgpu_grid_matmul(PRODUCT(p, MGPU_INT8, m, k), &fusion, NULL, NULL);
  }
  return !(all_right && is_right(p, MGPU_INT8, m, k, "grid"));
}

/* A collective call in which each thread has its own pivots. */
#include <mgpu.h>

enum { ORDER = 40 };
static double a[ORDER * ORDER];

int main(void) {
#pragma omp target parallel num_threads(64) map(a)
  {
    int pivots[ORDER];
    mgpu_team_dgetrf(MGPU_COL_MAJOR, ORDER, ORDER, a, ORDER, pivots);
  }
}

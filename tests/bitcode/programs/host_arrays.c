/* Host calls on host arrays of the given order, in each spelling, twice. */
#include <mgpu_standard.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const mgpu_int n = argc > 1 ? atoi(argv[1]) : 2, one = 1;
  const double alpha = 1, beta = 0;
  double *a = calloc((size_t)n * n, sizeof(double)), *c = calloc((size_t)n * n, sizeof(double));
  mgpu_int pivot = 0, info = 0;
  a[0] = 3;
  for (int round = 0; round < 2; ++round) {
    dgetrf_(&one, &one, a, &one, &pivot, &info);
    info = LAPACKE_dgetrf(MGPU_COL_MAJOR, one, one, a, one, &pivot);
    dgemm_("N", "N", &n, &n, &n, &alpha, a, &n, a, &n, &beta, c, &n);
    cblas_dgemm(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, n, n, n, 1, a, n, a, n, 1, c, n);
  }
  printf("c %g, pivot %d, info %d\n", c[0], (int)pivot, (int)info);
  free(a);
  free(c);
  return 0;
}

/* Prints a hash of an LU made in a target region, by a team and by a thread, and then of one made
   by a host call. Blocked and unblocked LU round differently, so the hashes tell the backends
   apart. */
#include <mgpu_standard.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 40, size = n * n };
static double a[3][size];

int main(void) {
  int pivots[n];
  for (int i = 0; i < size; ++i)
    a[0][i] = a[1][i] = a[2][i] = drand48();
#pragma omp target map(a, pivots)
  LAPACKE_dgetrf(MGPU_COL_MAJOR, n, n, a[0], n, pivots);
#pragma omp target teams distribute parallel for map(a, pivots)
  for (int i = 1; i < 2; ++i)
    LAPACKE_dgetrf(MGPU_COL_MAJOR, n, n, a[i], n, pivots);
#pragma omp target data map(pivots) /* with no use_device_addr */
  LAPACKE_dgetrf(MGPU_COL_MAJOR, n, n, a[2], n, pivots);

  for (int place = 0; place < 3; ++place) {
    unsigned long hash = 0;
    for (size_t byte = 0; byte < sizeof(a[place]); ++byte)
      hash = hash * 31 + ((const unsigned char *)a[place])[byte];
    printf("%016lx\n", hash);
  }
  return 0;
}

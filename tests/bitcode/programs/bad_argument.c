/* Passes a bad lda with no xerbla_ of its own: first to a routine with an info, then to one
   without, which must stop the program. With an argument, it does so in a target region. */
#include <mgpu_standard.h>
#include <stdio.h>

int main(int argc, char **argv) {
  const int n = 2, lda = argv[0] ? 1 : 2;
  double a[4] = {1, 2, 3, 4};
  int pivots[2], info = 0;
#pragma omp target if (argc > 1) map(a, pivots, info)
  dgetrf_(&n, &n, a, &lda, pivots, &info);
  printf("info %d, a %g\n", info, a[0]);
  fflush(stdout);
#pragma omp target if (argc > 1) map(a)
  cblas_dgemm(102, 111, 111, n, n, n, 1, a, lda, a, n, 0, a, n);
  puts("went on");
  return 0;
}

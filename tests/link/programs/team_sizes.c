/* Two team calls to one name, which agree in some constant arguments and differ in others. */
#include <mgpu_standard.h>

enum { N = 24 };
static double a[N * N], c[N * N];

static int is_wrong(int rows, double alpha) {
  for (int i = 0; i < N * N; ++i)
    if (c[i] != (i % N < rows ? alpha * N : 0))
      return 1;
  return 0;
}

int main(void) {
  for (int i = 0; i < N * N; ++i)
    a[i] = 1;
#pragma omp target map(to : a) map(c)
  cblas_dgemm(102, 111, 111, 10, N, N, 2, a, N, a, N, 0, c, N);
  int wrong = is_wrong(10, 2);
#ifndef ONCE
#pragma omp target map(to : a) map(c)
  cblas_dgemm(102, 111, 111, 20, N, N, 3, a, N, a, N, 0, c, N);
  wrong |= is_wrong(20, 3);
#endif
  return wrong;
}

/* Two team calls to one name, which agree in some constant arguments and differ in others. */
#include <mgpu_standard.h>

enum { ORDER = 24 };
static double a[ORDER * ORDER], c[ORDER * ORDER];

static int is_wrong(int rows, double alpha) {
  for (int i = 0; i < ORDER * ORDER; ++i)
    if (c[i] != (i % ORDER < rows ? alpha * ORDER : 0))
      return 1;
  return 0;
}

int main(void) {
  for (int i = 0; i < ORDER * ORDER; ++i)
    a[i] = 1;
#pragma omp target map(to : a) map(c)
  cblas_dgemm(102, 111, 111, 10, ORDER, ORDER, 2, a, ORDER, a, ORDER, 0, c, ORDER);
  int wrong = is_wrong(10, 2);
#ifndef ONCE
#pragma omp target map(to : a) map(c)
  cblas_dgemm(102, 111, 111, 20, ORDER, ORDER, 3, a, ORDER, a, ORDER, 0, c, ORDER);
  wrong |= is_wrong(20, 3);
#endif
  return wrong;
}

/* The constants and types of CBLAS and LAPACKE, in C89 and in C++. */
#include <mgpu_standard.h>

int main(void) {
  const enum CBLAS_ORDER order = CblasRowMajor;
  const CBLAS_TRANSPOSE transposed = CblasTrans;
  const double a[4] = {1, 2, 3, 4}, identity[4] = {1, 0, 0, 1};
  double c[4], b[2] = {4, 6};
  lapack_int pivots[2];
  cblas_dgemm(order, transposed, CblasNoTrans, 2, 2, 2, 1, a, 2, identity, 2, 0, c, 2);
  return c[1] != 3 || LAPACKE_dgesv(LAPACK_ROW_MAJOR, 2, 1, c, 2, pivots, b, 1) != 0 || b[0] != 1 ||
         sizeof(lapack_complex_double) != 16 || sizeof(CBLAS_INDEX) != sizeof(size_t);
}

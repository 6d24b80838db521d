/* A shared BLAS that computes nothing, and passes its calls to whichever CBLAS it finds. */
#include <stddef.h>

size_t cblas_idamax(int, const double *, int);
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);

int idamax_(const int *n, const double *x, const int *incx) {
  return (int)cblas_idamax(*n, x, *incx) + 1;
}

void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc) {
  cblas_dgemm(102, *transa == 'N' ? 111 : 112, *transb == 'N' ? 111 : 112, *m, *n, *k, *alpha, a,
              *lda, b, *ldb, *beta, c, *ldc);
}

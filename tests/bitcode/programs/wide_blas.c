/* A shared BLAS and LAPACK with 8-byte integers, whose dgetrf must not be called. */
#include <stdint.h>
#include <stdlib.h>

#ifndef GEMM_ALONE
void ilaver_(int64_t *major, int64_t *minor, int64_t *patch) { *major = 3, *minor = *patch = 0; }

int64_t idamax_(const int64_t *n, const double *x, const int64_t *incx) {
  int64_t best = 0;
  for (int64_t i = 1; i < *n; ++i)
    best = x[i * *incx] * x[i * *incx] > x[best * *incx] * x[best * *incx] ? i : best;
  return *n < 1 ? 0 : best + 1;
}

void dgetrf_(void) { abort(); }
#endif

void dgemm_(const char *transa, const char *transb, const int64_t *m, const int64_t *n,
            const int64_t *k, const double *alpha, const double *a, const int64_t *lda,
            const double *b, const int64_t *ldb, const double *beta, double *c,
            const int64_t *ldc) {
  if (*transa != 'N' || *transb != 'N' || *beta != 0)
    abort();
  for (int64_t j = 0; j < *n; ++j)
    for (int64_t i = 0; i < *m; ++i) {
      c[i + j * *ldc] = 0;
      for (int64_t l = 0; l < *k; ++l)
        c[i + j * *ldc] += *alpha * a[i + l * *lda] * b[l + j * *ldb];
    }
}

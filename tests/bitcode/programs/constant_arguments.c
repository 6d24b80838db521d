/* A call in a target region, with arguments that macros can change. `n` is known at run time. */
#include <mgpu.h>
#include <mgpu_standard.h>

#ifndef TRANSA
#define TRANSA "N"
#endif
#ifndef M
#define M 8
#endif
#ifndef K
#define K 8
#endif
#ifndef LDA
#define LDA M
#endif
#ifndef REGION
#define REGION "omp target teams distribute parallel for"
#endif
#ifndef CALL
#define CALL dgemm_(TRANSA, "N", &m, &m, &k, &one, a, &lda, a, &k, &one, c, &m)
#endif

void run(int n, const double *a, double *c, int *pivots) {
  (void)pivots; /* for another CALL */
  _Pragma(REGION) for (int i = 0; i < n; ++i) {
    const int m = M, k = K, lda = LDA;
    const double one = 1;
    CALL;
  }
}

int main(void) { return 0; }

// With -DLIBRARY, a CPU library that has one Fortran name and one CBLAS name. Without, their
// caller.
#include <mgpu_standard.h>

#include <stdio.h>

#ifdef LIBRARY
void sbgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
             const float *alpha, const unsigned short *a, const int *lda, const unsigned short *b,
             const int *ldb, const float *beta, float *c, const int *ldc) {
  printf("sbgemm_ %c%c %d %d %d %g %x %d %x %d %g %d\n", *transa, *transb, *m, *n, *k, *alpha, *a,
         *lda, *b, *ldb, *beta, *ldc);
  *c = 5;
}

void cblas_hgemm(int layout, int transa, int transb, int m, int n, int k, unsigned short alpha,
                 const unsigned short *a, int lda, const unsigned short *b, int ldb,
                 unsigned short beta, unsigned short *c, int ldc) {
  printf("cblas_hgemm %d %d %d %d %d %d %x %x %d %x %d %x %d\n", layout, transa, transb, m, n, k,
         alpha, *a, lda, *b, ldb, beta, ldc);
  *c = 6;
}
#else
int main(void) {
  const unsigned short two[8] = {0x4000}, four[8] = {0x4400};
  unsigned short half = 0;
  float forwarded = 0, built_in = 0;
  cblas_sbgemm(CblasColMajor, CblasTrans, CblasNoTrans, 1, 1, 2, 3, two, 4, four, 5, 0, &forwarded,
               6);
  cblas_hgemm(CblasRowMajor, CblasNoTrans, CblasTrans, 1, 1, 2, 0x3555, two, 4, four, 5, 0x0001,
              &half, 6);
  cblas_shgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, two, 1, four, 1, 0, &built_in,
               1);
  printf("%g %d %g\n", forwarded, half, built_in);
}
#endif

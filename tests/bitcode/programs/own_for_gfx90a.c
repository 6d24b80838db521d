/* Replaces cblas_dgemm on one target. NOLINTBEGIN(misc-unused-parameters) */
#ifdef __gfx90a__
#pragma omp declare target
void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc) {
  c[0] += 100;
}
#pragma omp end declare target
#endif
/* NOLINTEND(misc-unused-parameters) */

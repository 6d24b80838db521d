/* gemm and getrf with sizes and options that only the run knows, by a thread and by a team. */
#pragma omp declare target
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);
void dgetrf_(const int *, const int *, double *, const int *, int *, int *);
#pragma omp end declare target

#ifdef TEAM
#define EACH _Pragma("omp target teams distribute is_device_ptr(a, b, c, pivots, info)")
#else
#define EACH                                                                                       \
  _Pragma("omp target teams distribute parallel for is_device_ptr(a, b, c, pivots, info)")
#endif

void multiply_and_factor(int count, int transa, int m, int n, int k, int ld, double beta,
                         const double *a, const double *b, double *c, int *pivots, int *info) {
  EACH for (long i = 0; i < count; ++i) {
    const long at = i * ld * ld;
    cblas_dgemm(102, transa, 111, m, n, k, 1.0, a + at, ld, b + at, ld, beta, c + at, ld);
    dgetrf_(&m, &n, c + at, &ld, pivots + i * ld, info + i);
  }
}

int main(void) { return 0; }

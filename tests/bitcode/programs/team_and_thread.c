/* The same product from every kind of place in a target region. Each wrong one sets a bit of the
   exit status. */
#pragma omp declare target
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);
void mgpu_team_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                     double, double *, int);
#pragma omp end declare target

#ifdef NO_COLLECTIVE
#define COLLECTIVE_DGEMM cblas_dgemm
#define IN_PARALLEL
#else
#define COLLECTIVE_DGEMM mgpu_team_dgemm
#define IN_PARALLEL _Pragma("omp parallel")
#endif

#ifdef NESTED
enum { places = 7 };
#else
enum { places = 6 };
#endif
enum { n = 20, size = n * n };
static double a[size], c[places][size];

/* It adds to its result, so that work done twice shows. */
#define MULTIPLY(gemm, columns, result)                                                            \
  gemm(102, 111, 111, n, columns, n, 1, a, n, a, n, 1, result, n)

int main(void) {
  for (int i = 0; i < size; ++i)
    a[i] = 2;

#pragma omp target teams distribute parallel for map(a, c)
  for (int j = 0; j < n; ++j)
    MULTIPLY(cblas_dgemm, 1, c[0] + j * n);

#pragma omp target teams num_teams(1) map(a, c)
  {
    MULTIPLY(cblas_dgemm, n, c[1]);
#pragma omp parallel for
    for (int j = 0; j < n; ++j)
      MULTIPLY(cblas_dgemm, 1, c[2] + j * n);
    IN_PARALLEL
    MULTIPLY(COLLECTIVE_DGEMM, n, c[3]);
    MULTIPLY(cblas_dgemm, n, c[4]);
  }

#pragma omp target map(a, c)
  {
    double local[size] = {0};
    MULTIPLY(cblas_dgemm, n, local);
    for (int i = 0; i < size; ++i)
      c[5][i] = local[i];
  }

#ifdef NESTED /* which makes the device link many times slower */
#pragma omp target teams distribute parallel for map(a, c)
  for (int j = 0; j < n; ++j) {
    IN_PARALLEL
    MULTIPLY(COLLECTIVE_DGEMM, 1, c[6] + j * n);
  }
#endif

  int wrong = 0;
  for (int place = 0; place < places; ++place)
    for (int i = 0; i < size; ++i)
      wrong |= (c[place][i] != 4 * n) << place;
  return wrong;
}

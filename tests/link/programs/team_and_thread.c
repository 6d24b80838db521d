/* One product by a team, one by a thread and one by a collective. Exits with 0 if all are right. */
#pragma omp declare target
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);
void mgpu_team_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                     double, double *, int);
#pragma omp end declare target

enum { n = 40, size = n * n };
static double a[size], c[3][size];

int main(void) {
  for (int i = 0; i < size; ++i)
    a[i] = 2;
#pragma omp target teams num_teams(1) map(a, c)
  cblas_dgemm(102, 111, 111, n, n, n, 1, a, n, a, n, 0, c[0], n);
#pragma omp target teams distribute parallel for map(a, c)
  for (int j = 0; j < n; ++j)
    cblas_dgemm(102, 111, 111, n, 1, n, 1, a, n, a, n, 0, c[1] + j * n, n);
#pragma omp target teams num_teams(1) map(a, c)
  {
    c[2][0] = 0; /* keeps the kernel in generic mode where it is not optimised further */
#ifdef NO_COLLECTIVE
    cblas_dgemm(102, 111, 111, n, n, n, 1, a, n, a, n, 0, c[2], n);
#else
#pragma omp parallel
    mgpu_team_dgemm(102, 111, 111, n, n, n, 1, a, n, a, n, 0, c[2], n);
#endif
  }
  int wrong = 0;
  for (int p = 0; p < 3; ++p)
    for (int i = 0; i < size; ++i)
      wrong |= (c[p][i] != 4 * n) << p;
  return wrong;
}

/* A user's program: no mgpu header, and prototypes of its own. Exits with 0 if all is right. */
#pragma omp declare target
void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);
void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);

/* OpenMP moves this function's arrays to shared memory unless it knows that nobody keeps them. */
static int solves(double scale) {
  const int n = 2, one = 1;
  const double zero = 0, x[2] = {1, 2};
  double a[4] = {1, 2, 3, 4}, b[2];
  int pivots[2], info;
  dgemm_("N", "N", &n, &one, &n, &scale, a, &n, x, &n, &zero, b, &n);
  dgesv_(&n, &one, a, &n, pivots, b, &n, &info);
  return info == 0 && b[0] == scale && b[1] == 2 * scale;
}
#pragma omp end declare target

int main(void) {
  int right[64];
#pragma omp target teams distribute parallel for map(from : right)
  for (int i = 0; i < 64; ++i)
    right[i] = solves(i);
  for (int i = 0; i < 64; ++i)
    if (!right[i])
      return 1;
  return 0;
}

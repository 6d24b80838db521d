#ifdef __cplusplus
extern "C"
#endif
    void
    dgesv_(int *, int *, double *, int *, int *, double *, int *, int *);

double solve(void) {
  double x[2] = {4, 3};
#pragma omp target map(x)
  {
    double a[4] = {0, 2, 4, 1};
    int n = 2, one = 1, pivots[2], info;
    dgesv_(&n, &one, a, &n, pivots, x, &n, &info);
  }
  return x[0];
}

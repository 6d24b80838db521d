// Transposed sparse products by a team, which add with atomics. It needs no header of HIP's.
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

#define CSRMV(name, T)                                                                             \
  extern "C" __attribute__((device)) void name(int trans, int m, int n, int nnz, T alpha,          \
                                               int base, const T *values, const int *starts,       \
                                               const int *columns, const T *x, T beta, T *y)
CSRMV(mgpu_team_scsrmv, float);
CSRMV(mgpu_team_dcsrmv, double);

extern "C" __attribute__((global)) void scatter(int n, int nnz, const int *starts,
                                                const int *columns, const float *a, float *x,
                                                const double *b, double *y) {
#ifndef HOST_CALL_ALONE
  constexpr int transposed = 112;
  mgpu_team_scsrmv(transposed, n, n, nnz, 1, 0, a, starts, columns, x, 1, x + n);
  mgpu_team_dcsrmv(transposed, n, n, nnz, 1, 0, b, starts, columns, y, 1, y + n);
#endif
}

extern "C" void cblas_dscal(int n, double alpha, double *x, int step);

int main() {
  double x = 1;
  cblas_dscal(1, 0, &x, 1);
  return int(x);
}

// A HIP kernel that calls a standard name, and with -DCOLLECTIVE a team's.
#include <hip/hip_runtime.h>
#include <mgpu.h>
#include <mgpu_standard.h>

extern "C" __global__ void hip_kernel(int n, const double *a, double *c) {
#ifdef COLLECTIVE
  mgpu_team_dgemm(102, 111, 111, n, n, n, 1, a, n, a, n, 0, c, n);
#else
  cblas_dgemm(102, 111, 111, n, n, n, 1, a, n, a, n, 0, c, n);
#endif
}

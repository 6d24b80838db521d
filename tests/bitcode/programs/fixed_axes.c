/* A thread finds the principal axes of a 3 x 3 tensor in a local array, or its SVD. */
#include <mgpu_standard.h>

void find_axes(int count, const double *tensors, double *sums) {
#pragma omp target teams distribute parallel for is_device_ptr(tensors, sums)
  for (long i = 0; i < count; ++i) {
    int n = 3, room = 15, info;
    double axes[9], values[3], work[15];
#pragma unroll
    for (int e = 0; e < 9; ++e)
      axes[e] = tensors[i * 9 + e];
#ifdef SVD
    double u[9], vt[9];
    dgesvd_("A", "A", &n, &n, axes, &n, values, u, &n, vt, &n, work, &room, &info);
#pragma unroll
    for (int e = 0; e < 9; ++e)
      axes[e] = u[e] * vt[e];
#else
    dsyev_("V", "L", &n, axes, &n, values, work, &room, &info);
#endif
    double sum = info;
#pragma unroll
    for (int e = 0; e < 9; ++e)
      sum += axes[e] * values[e / 3];
    sums[i] = sum;
  }
}

int main(void) { return 0; }

#include <hip/hip_runtime.h>
#include <mgpu.hpp>

__global__ __launch_bounds__(64) void eigenvalues(int n, float *matrices, float *values) {
  const mgpu::matrix a(matrices + size_t(blockIdx.x) * n * n, n, n);
  mgpu::syev(mgpu::team, mgpu::job::values, lower(a), mgpu::vector(values + blockIdx.x * n, n));
}

int main() {
  float x[] = {3, 4};
  return mgpu::nrm2(mgpu::automatic, mgpu::vector(x, 2)) == 5 ? 0 : 1;
}

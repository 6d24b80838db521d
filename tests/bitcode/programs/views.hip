#include <hip/hip_runtime.h>
#include <mgpu.hpp>

__global__ __launch_bounds__(64) void eigenvalues(int n, float *a, float *values) {
  mgpu::syev(mgpu::team, mgpu::job::values, lower(mgpu::matrix(a, n, n)), mgpu::vector(values, n));
}

int main() {
  float x[] = {3, 4};
  return mgpu::nrm2(mgpu::automatic, mgpu::vector(x, 2)) == 5 ? 0 : 1;
}

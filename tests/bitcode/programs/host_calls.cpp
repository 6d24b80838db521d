// For a compiler that cannot bind calls in kernels, such as GCC or nvcc: a host call on memory from
// the CUDA runtime. Exits with 0 if the result is right.
#include <cuda_runtime.h>
#include <mgpu_standard.h>

int main() {
  struct Problem {
    double a[4], b[2];
    int pivots[2];
  } problem = {{1, 2, 3, 4}, {7, 10}, {}}, *on_gpu = nullptr;
  if (cudaMalloc(&on_gpu, sizeof(problem)) != cudaSuccess)
    return 2;
  cudaMemcpy(on_gpu, &problem, sizeof(problem), cudaMemcpyHostToDevice);
  const int info = LAPACKE_dgesv(MGPU_COL_MAJOR, 2, 1, on_gpu->a, 2, on_gpu->pivots, on_gpu->b, 2);
  cudaMemcpy(&problem, on_gpu, sizeof(problem), cudaMemcpyDeviceToHost);
  return info == 0 && problem.b[0] == 1 && problem.b[1] == 2 ? 0 : 1;
}

// Low-precision products in HIP or CUDA kernels. With -DTYPE, the link knows the type.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(name) hip##name
// threadIdx needs ROCm's device libraries.
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define API(name) cuda##name
#define THREAD threadIdx.x
#endif

#include "problem.h"

#ifndef TYPE
#define TYPE type
#endif

__device__ static void add_bias_and_clip(float *value, mgpu_int /*row*/, mgpu_int col, void *bias) {
  *value = __builtin_fmaxf(0, *value + static_cast<float *>(bias)[col]);
}

extern "C" __global__ __launch_bounds__(256) void by_grid(Problem *p, [[maybe_unused]] int type,
                                                          int rows, int depth) {
  mgpu_grid_matmul(PRODUCT(p, TYPE, rows, depth), nullptr, add_bias_and_clip, p->bias);
}

extern "C" __global__ __launch_bounds__(128) void by_team(Problem *p, [[maybe_unused]] int type,
                                                          int rows, int depth) {
  const mgpu_fusion fusion = BIAS_AND_RELU(p);
  mgpu_team_matmul(PRODUCT(p, TYPE, rows, depth), &fusion);
}

extern "C" __global__ __launch_bounds__(128) void by_wave(Problem *p, [[maybe_unused]] int type,
                                                          int rows, int depth) {
  const mgpu_fusion fusion = BIAS_AND_RELU(p);
  if (THREAD < warpSize)
    mgpu_wave_matmul(PRODUCT(p, TYPE, rows, depth), &fusion);
}

int main() {
  Problem *p = nullptr;
  if (API(MallocManaged)(&p, sizeof(Problem)) != 0)
    return 2;
  bool all_right = true;
  for (const int type : types) {
    const int in_kernels = TYPE;
    for (int less = 0; less < 10 && type == in_kernels; less += 9) {
      const auto check = [&](auto kernel, int teams, int threads, const char *form) {
        fill(p, type);
        kernel<<<teams, threads>>>(p, type, m - less, k - less);
        all_right &= API(DeviceSynchronize)() == 0 && is_right(p, type, m - less, k - less, form);
      };
      check(by_grid, 3, 128, "grid"), check(by_grid, 2, 256, "grid");
      check(by_team, 1, 100, "team"), check(by_wave, 1, 64, "wave");
    }
  }
  return all_right ? 0 : 1;
}

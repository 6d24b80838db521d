// A layer of 128 x 128 weights in the grid form, with an activation that cuBLASLt lacks.
#include <mgpu.h>

constexpr int width = 128;

__device__ static void squared_relu(float *value, mgpu_int /*row*/, mgpu_int /*col*/,
                                    void * /*context*/) {
  const float positive = __builtin_fmaxf(*value, 0);
  *value = positive * positive;
}

template <int TransA>
__global__ __launch_bounds__(128) void layer(int m, const void *a, const void *b, void *c) {
  mgpu_grid_matmul(MGPU_COL_MAJOR, TransA, MGPU_NO_TRANS, m, width, width, 1, a, MGPU_BFLOAT16,
                   TransA == MGPU_NO_TRANS ? m : width, b, MGPU_BFLOAT16, width, 0, c,
                   MGPU_BFLOAT16, m, nullptr, squared_relu, nullptr);
}

extern "C" int launch_layer(int transa, int m, const void *a, const void *b, void *c) {
  int processors = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  if (transa == MGPU_NO_TRANS)
    layer<MGPU_NO_TRANS><<<2 * processors, 128>>>(m, a, b, c);
  else
    layer<MGPU_TRANS><<<2 * processors, 128>>>(m, a, b, c);
  return cudaGetLastError();
}

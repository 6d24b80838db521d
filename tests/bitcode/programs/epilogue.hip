// A HIP or CUDA kernel whose epilogue adds a bias, clips at 0, and sums what it stores.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(name) hip##name
#else
#define API(name) cuda##name
#endif

#include <mgpu.hpp>

#include <algorithm>
#include <cstdlib>

constexpr int m = 333, n = 70, k = 21;

struct Problem {
  double a[m * k], b[k * n], bias[n], c[m * n], total;
};

extern "C" __global__ __launch_bounds__(128) void layer(int rows, Problem *p) {
  double sum = 0;
  mgpu::gemm(mgpu::grid, 1, mgpu::matrix(p->a, rows, k), mgpu::matrix(p->b, k, n), 0,
             mgpu::matrix(p->c, rows, n), [&](double value, int, int col) {
               value = __builtin_fmax(0, value + p->bias[col]);
               sum += value;
               return value;
             });
  __scoped_atomic_fetch_add(&p->total, sum, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

// Sums of small integers are exact.
static bool is_right(const Problem &p) {
  double total = 0;
  for (int at = 0; at < m * n; ++at) {
    double sum = p.bias[at / m];
    for (int l = 0; l < k; ++l)
      sum += p.a[at % m + l * m] * p.b[l + at / m * k];
    if (p.c[at] != std::max(0.0, sum))
      return false;
    total += p.c[at];
  }
  return p.total == total;
}

int main() {
  Problem *p = nullptr;
  if (API(MallocManaged)(&p, sizeof(Problem)) != 0)
    return 2;
  for (const dim3 threads : {dim3(128), dim3(16, 8), dim3(70), dim3(3)}) {
    std::generate_n(reinterpret_cast<double *>(p), sizeof(Problem) / sizeof(double),
                    [] { return std::rand() % 19 - 9; });
    p->total = 0;
    layer<<<dim3(2, 2, 2), threads>>>(m, p);
    if (API(DeviceSynchronize)() != 0 || !is_right(*p))
      return 1;
  }
}

// Solves small systems through mgpu.hpp: in a thread's local arrays, and by a team.
#include <mgpu.hpp>

#include <cstdio>

namespace {

constexpr int count = 64;

template <class Matrix, class Vector> MGPU_ANYWHERE void build(int which, Matrix a, Vector b) {
#pragma unroll
  for (int i = 0; i < a.rows; ++i) {
    b[i] = 0;
#pragma unroll
    for (int j = 0; j < a.cols; ++j) {
      a(i, j) = i == (j ^ 1) ? 40 + which : 1.0 / (1 + i + j);
      b[i] += a(i, j) * 2;
    }
  }
}

} // namespace

int main() {
  static double first[count];
#pragma omp target teams distribute parallel for map(from : first)
  for (int s = 0; s < count; ++s) {
    double elements[16], x[4];
    int pivots[4];
    const mgpu::matrix<double, 4, 4> a(elements);
    const mgpu::vector<double, 4> b(x);
    build(s, a, b);
    first[s] = mgpu::gesv(mgpu::automatic, a, pivots, b) == 0 ? mgpu::nrm2(mgpu::automatic, b) : 0;
  }
  int wrong = 0;
  for (const double length : first)
    wrong += length > 4 - 1e-13 && length < 4 + 1e-13 ? 0 : 1;

#ifndef THREADS_ONLY
  constexpr int n = 36;
  static double elements[n * n], x[n];
  static int pivots[n];
  build(0, mgpu::matrix(elements, n, n), mgpu::vector(x, n));
#pragma omp target parallel map(elements, x, pivots)
  mgpu::gesv(mgpu::team, mgpu::matrix(elements, n, n), pivots, mgpu::vector(x, n));
  for (const double element : x)
    wrong += element > 2 - 1e-13 && element < 2 + 1e-13 ? 0 : 1;
#endif
  std::printf("%d wrong\n", wrong);
  return wrong;
}

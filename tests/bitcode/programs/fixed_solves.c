/* A thread's solves of order N on local arrays. P is the precision's letter and T its type. */
#define JOIN(a, b, c) a##b##c
#define NAME(a, b, c) JOIN(a, b, c)

#pragma omp declare target
void NAME(P, gesv, _)(const int *, const int *, T *, const int *, int *, T *, const int *, int *);
void NAME(P, posv, _)(const char *, const int *, const int *, T *, const int *, T *, const int *,
                      int *);
#pragma omp end declare target

void solve_twice(int count, const T *a, T *x) {
#pragma omp target teams distribute parallel for is_device_ptr(a, x)
  for (long i = 0; i < count; ++i) {
    int n = N, one = 1, info, pivots[N];
    T factors[N * N], b[N];
#pragma unroll
    for (int e = 0; e < N; ++e)
      b[e] = x[i * N + e];
#pragma unroll
    for (int e = 0; e < N * N; ++e)
      factors[e] = a[2 * i * N * N + e];
    NAME(P, gesv, _)(&n, &one, factors, &n, pivots, b, &n, &info);
#pragma unroll
    for (int e = 0; e < N * N; ++e)
      factors[e] = a[(2 * i + 1) * N * N + e];
    NAME(P, posv, _)("L", &n, &one, factors, &n, b, &n, &info);
#pragma unroll
    for (int e = 0; e < N; ++e)
      x[i * N + e] = b[e];
  }
}

int main(void) { return 0; }

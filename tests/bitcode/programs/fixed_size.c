/* A thread's gemm and getrf of order N, with the result in a local array. P is the precision's
   letter and T its type. The prototypes are the program's own, without string lengths. */
#define JOIN(a, b, c) a##b##c
#define NAME(a, b, c) JOIN(a, b, c)

#pragma omp declare target
void NAME(P, gemm, _)(const char *, const char *, const int *, const int *, const int *, const T *,
                      const T *, const int *, const T *, const int *, const T *, T *, const int *);
void NAME(P, getrf, _)(const int *, const int *, T *, const int *, int *, int *);
#pragma omp end declare target

void multiply(int count, const T *a, const T *b, T *sums) {
#pragma omp target teams distribute parallel for is_device_ptr(a, b, sums)
  for (long i = 0; i < count; ++i) {
    int n = N;
    T one = 1, zero = 0, c[N * N], sum = 0;
    NAME(P, gemm, _)("N", "N", &n, &n, &n, &one, a + i * N * N, &n, b + i * N * N, &n, &zero, c,
                     &n);
#pragma unroll
    for (int e = 0; e < N * N; ++e)
      sum += c[e];
    sums[i] = sum;
  }
}

void factor(int count, const T *a, T *sums) {
#pragma omp target teams distribute parallel for is_device_ptr(a, sums)
  for (long i = 0; i < count; ++i) {
    int n = N, info, pivots[N];
    T lu[N * N], sum = 0;
#pragma unroll
    for (int e = 0; e < N * N; ++e)
      lu[e] = a[i * N * N + e];
    NAME(P, getrf, _)(&n, &n, lu, &n, pivots, &info);
    for (int e = 0; e < N; ++e)
      sum += lu[e * N + e] + pivots[e];
    sums[i] = sum + info;
  }
}

int main(void) { return 0; }

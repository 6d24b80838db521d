/* A thread's inverse and QR of order N in a local array. P is the precision's letter and T its
   type. */
#define JOIN(a, b, c) a##b##c
#define NAME(a, b, c) JOIN(a, b, c)

#pragma omp declare target
void NAME(P, getrf, _)(const int *, const int *, T *, const int *, int *, int *);
void NAME(P, getri, _)(const int *, T *, const int *, const int *, T *, const int *, int *);
void NAME(P, geqrf, _)(const int *, const int *, T *, const int *, T *, T *, const int *, int *);
#pragma omp end declare target

void invert_and_factor(int count, T *a) {
#pragma omp target teams distribute parallel for is_device_ptr(a)
  for (long i = 0; i < count; ++i) {
    int n = N, info, pivots[N];
    T own[N * N], taus[N], work[N];
#pragma unroll
    for (int e = 0; e < N * N; ++e)
      own[e] = a[i * N * N + e];
    NAME(P, getrf, _)(&n, &n, own, &n, pivots, &info);
    NAME(P, getri, _)(&n, own, &n, pivots, work, &n, &info);
    NAME(P, geqrf, _)(&n, &n, own, &n, taus, work, &n, &info);
#pragma unroll
    for (int e = 0; e < N * N; ++e)
      a[i * N * N + e] = own[e] + taus[e % N];
  }
}

int main(void) { return 0; }

/* Calls dgemm_ with the string lengths that Fortran passes. */
#include <stddef.h>

#pragma omp declare target
void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *, size_t, size_t);
#pragma omp end declare target

void square(const double *a, double *c) {
#pragma omp target teams distribute parallel for is_device_ptr(a, c)
  for (long i = 0; i < 64; ++i) {
    const int n = 3;
    const double one = 1;
    dgemm_("N", "T", &n, &n, &n, &one, a + 9 * i, &n, a + 9 * i, &n, &one, c + 9 * i, &n, 1, 1);
  }
}

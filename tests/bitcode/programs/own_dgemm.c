/* Defines dgemm_ itself, and takes cblas_dgemm from the same member of the archive. */
#pragma omp declare target
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);
__attribute__((noinline)) void dgemm_(double *c) { *c += 100; }
#pragma omp end declare target

int main(void) {
  double a = 3, c = 0;
#pragma omp target map(a, c)
  {
    cblas_dgemm(102, 111, 111, 1, 1, 1, 1, &a, 1, &a, 1, 0, &c, 1);
    dgemm_(&c);
  }
  return c != 109;
}

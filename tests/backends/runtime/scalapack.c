/* scalapack [ORDER BLOCK]: checks pdgemm and pdgesv. It knows nothing of mgpu or of GPUs. */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void Cblacs_pinfo(int *rank, int *ranks);
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int cols);
void Cblacs_gridinfo(int context, int *rows, int *cols, int *row, int *col);
void Cblacs_exit(int keeps_mpi);
int numroc_(const int *n, const int *block, const int *place, const int *first, const int *places);
void pdgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
             const double *alpha, const double *a, const int *ia, const int *ja, const int *desca,
             const double *b, const int *ib, const int *jb, const int *descb, const double *beta,
             double *c, const int *ic, const int *jc, const int *descc);
void pdgesv_(const int *n, const int *nrhs, double *a, const int *ia, const int *ja,
             const int *desca, int *ipiv, double *b, const int *ib, const int *jb, const int *descb,
             int *info);

static int n = 150, block = 32;

static double random_at(uint64_t i, uint64_t j) {
  uint64_t bits = (i * n + j + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 31U) * 0xbf58476d1ce4e5b9U;
  return (double)(int64_t)(bits ^ bits >> 29U) * 0x1p-63;
}
/* Well conditioned, and its rows must be swapped. */
static double a_at(int i, int j) { return random_at(i, j) / n + (i == (j + 1) % n ? 2 : 0); }
static double x_at(int i, int j) { return random_at(n + i, j); }

static int global(int local, int place, int places) {
  return (local / block * places + place) * block + local % block;
}

int main(int argc, char **argv) {
  if (argc == 3) {
    n = atoi(argv[1]);
    block = atoi(argv[2]);
  }
  if ((argc != 1 && argc != 3) || n < 1 || block < 1) {
    fputs("usage: scalapack [ORDER BLOCK]\n", stderr);
    return 2;
  }
  const int zero = 0, one = 1;
  int rank = 0, ranks = 0, context = 0, rows = 0, cols = 0, row = 0, col = 0, info = 0;
  Cblacs_pinfo(&rank, &ranks);
  Cblacs_get(-1, 0, &context);
  rows = ranks % 2 == 0 ? 2 : 1;
  Cblacs_gridinit(&context, "Row", rows, ranks / rows);
  Cblacs_gridinfo(context, &rows, &cols, &row, &col);
  const int height = numroc_(&n, &block, &row, &zero, &rows);
  const int width = numroc_(&n, &block, &col, &zero, &cols);
  const int layout[] = {1, context, n, n, block, block, 0, 0, height > 0 ? height : 1};
  const long size = (long)height * width;
  double *a = calloc(3 * size + 1, sizeof(double)), *x = a + size, *b = x + size;
  int *pivots = calloc(height + block, sizeof(int));
  for (long at = 0; at < size; ++at) {
    const int i = global((int)(at % height), row, rows), j = global((int)(at / height), col, cols);
    a[at] = a_at(i, j);
    x[at] = x_at(i, j);
  }

  const double alpha = 1, beta = 0, tolerance = 4 * n * DBL_EPSILON;
  long wrong = 0;
  pdgemm_("N", "N", &n, &n, &n, &alpha, a, &one, &one, layout, x, &one, &one, layout, &beta, b,
          &one, &one, layout);
  for (long at = 0; at < size; at += size / 5000 + 1) { /* the solve checks the rest */
    const int i = global((int)(at % height), row, rows), j = global((int)(at / height), col, cols);
    double sum = 0;
    for (int k = 0; k < n; ++k)
      sum += a_at(i, k) * x_at(k, j);
    wrong += !(fabs(b[at] - sum) <= tolerance);
  }
  pdgesv_(&n, &n, a, &one, &one, layout, pivots, b, &one, &one, layout, &info);
  for (long at = 0; at < size; ++at)
    wrong += !(fabs(b[at] - x[at]) <= tolerance);

  printf("rank %d: info %d, %ld wrong\n", rank, info, wrong);
  free(a);
  free(pivots);
  Cblacs_exit(0);
  return info != 0 || wrong != 0;
}

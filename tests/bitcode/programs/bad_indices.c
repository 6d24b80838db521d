/* For the reference backend: the second row has a column out of range. */
#include <mgpu.h>
#include <stdio.h>

int main(void) {
  const double values[] = {2, 2};
  const int starts[] = {0, 1, 2}, columns[] = {0, 2};
  double x[] = {2, 2};
  int info = 0;
#pragma omp target parallel num_threads(2) map(x, info)
  {
    const int own = mgpu_team_dcsrsv(MGPU_UPPER, MGPU_NO_TRANS, MGPU_NON_UNIT, 2, 2, 0, values,
                                     starts, columns, x, 1);
#pragma omp master
    info = own;
  }
  printf("info %d, x %g\n", info, x[0]);
  return 0;
}

#include <math.h>

int main(void) {
  float x[2] = {1, 2};
#pragma omp target map(x)
  x[0] = sinf(x[0]) + powf(x[0], x[1]);
  return fabsf(x[0] - 1.841471F) < 1e-5F ? 0 : 1;
}

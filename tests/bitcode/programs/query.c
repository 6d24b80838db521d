#include <mgpu_standard.h>
#include <stdio.h>

int main(void) {
  const int n = 500, query = -1;
  int info;
  double size;
  dgeqrf_(&n, &n, NULL, &n, NULL, &size, &query, &info);
  printf("%.0f\n", size);
  return info;
}

#include "backends/core/language.hpp"

#include <stdio.h>
#include <stdlib.h>

extern "C" MGPU_WEAK void mgpu_stop_on_size_mismatch(const char *routine) {
  fflush(stdout);
  fprintf(stderr, "mgpu::%s: the sizes or strides of the views do not fit\n", routine);
  exit(EXIT_FAILURE);
}

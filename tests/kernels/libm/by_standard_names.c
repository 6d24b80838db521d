/* Calls libm in a target region, as a user's program does. */
#define _GNU_SOURCE
#include "functions.h"

#include <complex.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <strings.h>

#define COMPLEX(R, re, im) __builtin_complex((R)(re), (R)(im))
#define STORE(s, z)                                                                                \
  double _Complex result = z;                                                                      \
  s->out[0] = __real__ result;                                                                     \
  s->out[1] = __imag__ result
#define product(a, b) ((a) * (b))
#define productf product
#define quotient(a, b) ((a) / (b))
#define quotientf quotient

#define AS_CASE(shape, name)                                                                       \
  case function_##name:                                                                            \
    if (in_single_precision) {                                                                     \
      APPLY_##shape(name##f, float, sample);                                                       \
    } else {                                                                                       \
      APPLY_##shape(name, double, sample);                                                         \
    }                                                                                              \
    break;

const int has_libdevice = ON_NVIDIA;

int evaluate(enum Function function, int in_single_precision, struct Sample *samples, long count) {
  const char *offload = getenv("OMP_TARGET_OFFLOAD");
  if (omp_get_num_devices() == 0 && !(offload && strcasecmp(offload, "mandatory") == 0))
    return 0;
#pragma omp target teams distribute parallel for map(samples[ : count])
  for (long i = 0; i < count; ++i) {
    struct Sample *sample = samples + i;
    switch (function) { EACH_FUNCTION(AS_CASE) }
  }
  return 1;
}

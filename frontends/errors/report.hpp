#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// Hands a bad argument to the program's own xerbla_ and returns true, or prints it.
__device__ bool report_bad_argument(const char *routine, size_t length, Int position);

// Prints the details of a bad argument. The format has a %s for the routine, and may then have a
// %d.
__device__ void report_cause(const char *format, const char *routine, int number);

#define MGPU_BAD_ARGUMENT_FORMAT "mgpu: on entry to %s, argument %d had an illegal value\n"

// Fortran pads a name with blanks, and does not end it with a zero. C may leave out its length.
struct RoutineName {
  char text[33] = {};

  RoutineName(const char *name, size_t length) {
    for (size_t i = 0; i < min(length, sizeof(text) - 1) && name[i] > ' '; ++i)
      text[i] = name[i];
  }
};

} // namespace mgpu

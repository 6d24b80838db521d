#pragma once

#include "backends/language.hpp"

namespace mgpu {

// Hands a bad argument to the program's own xerbla_ and returns true, or prints it.
__device__ bool report_bad_argument(const char *routine, size_t length, Int position);

#define MGPU_BAD_ARGUMENT_FORMAT "mgpu: on entry to %s, argument %d had an illegal value\n"

} // namespace mgpu

// What host calls tell the user on stderr, besides errors.
#pragma once

#include "backends/runtime/system/text.hpp"

namespace mgpu {

using LogText = Text<400>;

// For MGPU_VERBOSE, if OpenMP holds a device copy of the array.
void point_out_mapping(const char *routine, const char *name, const void *array);

// Says so for the first large call in the process.
void note_built_in_cpu_call(const char *routine, double work, bool has_standard_name);

} // namespace mgpu

// Tells the generic AMD image, in the user's link, what an image for the target knows when
// compiled.
#include "backends/core/language.hpp"

#ifdef __gfx942__
extern "C" MGPU_WEAK const bool mgpu_float_atomics_reach_all_memory = true;
#else
extern "C" MGPU_WEAK const bool mgpu_float_atomics_reach_all_memory = false;
#endif

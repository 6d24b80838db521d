// Tells the generic AMD image, in the user's link, what an image for the target knows when
// compiled.
#include "backends/core/language.hpp"

#if defined(__gfx942__) || defined(__gfx950__)
extern "C" MGPU_WEAK const bool mgpu_float_atomics_reach_all_memory = true;
#else
extern "C" MGPU_WEAK const bool mgpu_float_atomics_reach_all_memory = false;
#endif

// Leaves a backend off, in a link with no selector (selector.cpp) of it for the target.
#include "backends/core/language.hpp"
#include "bitcode/archive/backend_symbols.hpp"

extern "C" {

MGPU_WEAK extern const int MGPU_IS_CHOSEN = 0;

#ifdef MGPU_DEVICE_IMAGE
// A link takes no member to replace a weak definition. This reference, which nothing here meets,
// makes it take a selector on either side of -lmgpu. Nobody calls the function, so LTO drops it.
void MGPU_SELECTOR();
MGPU_WEAK void MGPU_LOOK_FOR_SELECTOR() { MGPU_SELECTOR(); }
#endif
}

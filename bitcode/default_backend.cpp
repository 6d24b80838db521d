// The native backend, for a link with no selector (selector.cpp) for its target.
#include "backends/language.hpp"

extern "C" {

MGPU_WEAK extern const int mgpu_use_reference = 0;

#ifdef MGPU_DEVICE_IMAGE
// A link takes no member to replace a weak definition. This reference, which nothing here meets,
// makes it take a selector on either side of -lmgpu. Nobody calls the function, so LTO drops it.
void mgpu_selector();
MGPU_WEAK void mgpu_look_for_selector() { mgpu_selector(); }
#endif
}

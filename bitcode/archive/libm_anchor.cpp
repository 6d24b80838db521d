// An intrinsic such as llvm.sin is no symbol, so it takes no member from an archive. An OpenMP link
// takes this one for its visible name, and with it libm's definitions.
#include "backends/core/language.hpp"

extern "C" {

MGPU_WEAK __attribute__((visibility("protected"))) char mgpu_libm_anchor;

// Nobody calls this, so LTO drops it.
void mgpu_libm();
MGPU_WEAK void mgpu_look_for_libm() { mgpu_libm(); }
}

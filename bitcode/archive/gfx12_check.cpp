// Stops a device link for gfx12 by LLVM 19, which omits the waits for that generation's hazards
// (llvm-project 100067, 118750). It needs no plugin.
#include "bitcode/archive/amd_checks.hpp"

extern "C" {

MGPU_WEAK void mgpu_gfx12_check() {}

#if defined(__GFX12__) && __clang_major__ == 19
// From LLVM 21 on, this is an intrinsic that does nothing. Before, it is a function like any other.
[[gnu::error("mgpu: this LLVM makes wrong code for gfx12 (RDNA4), without its hazard waits. Link "
             "with clang 22")]] int
mgpu_fail_in_old_llvm() asm("llvm.amdgcn.dead.i32");

[[gnu::used]] MGPU_WEAK void mgpu_refuse_old_llvm() { mgpu_fail_in_old_llvm(); }
#endif
}

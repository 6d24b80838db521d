// Warns of the fault in compat/scalar_spills.cpp, whose repair empties mgpu_spill_check.
#include "backends/core/language.hpp"

extern "C" {

[[gnu::used, gnu::noinline]] MGPU_WEAK void mgpu_assembled_earlier() { asm(""); }

// From LLVM 20 on, an assembled function has one of these symbols. The call keeps both functions in
// one partition.
[[gnu::used]] MGPU_WEAK void mgpu_spill_check() {
  asm(".ifndef mgpu_assembled_earlier.num_vgpr\n"
      ".ifndef .Lmgpu_assembled_earlier.num_vgpr\n"
      ".warning \"mgpu: without its plugin, LLVM 19 can miscompile an AMD kernel that runs out of "
      "registers (llvm-project 93526). Link with mgpu's clang.cfg or pkg-config's flags.\"\n"
      ".endif\n"
      ".endif");
  mgpu_assembled_earlier();
}
}

// Warns of the fault in compat/scalar_spills.cpp, whose repair empties mgpu_spill_check.
#include "bitcode/compat/without_plugin/assembled_first.hpp"

// From LLVM 20 on, an assembled function has one of these symbols.
extern "C" [[gnu::used]] MGPU_WEAK void mgpu_spill_check() {
  asm(".ifndef mgpu_assembled_first.num_vgpr\n"
      ".ifndef .Lmgpu_assembled_first.num_vgpr\n"
      ".warning \"mgpu: without its plugin, LLVM 19 can miscompile an AMD kernel that runs out of "
      "registers (llvm-project 93526). Link with mgpu's clang.cfg or pkg-config's flags.\"\n"
      ".endif\n"
      ".endif");
  mgpu_assembled_first();
}

// Warns of the fault in compat/scalar_spills.cpp, whose repair empties this function.
// after_llvm_19.cpp replaces it in later releases.
#include "backends/core/language.hpp"

extern "C" [[gnu::used]] MGPU_WEAK void mgpu_spill_check() {
  asm(".warning \"mgpu: without its plugin, LLVM 19 can miscompile an AMD kernel that runs out of "
      "registers (llvm-project 93526). Link with mgpu's clang.cfg or pkg-config's flags.\"");
}

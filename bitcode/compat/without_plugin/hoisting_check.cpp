// Warns of the fault in compat/else_hoisting.cpp, in a link with -lmgpu alone. Nothing refers to
// this member, but from LLVM 20 on a device link takes them all. driver/device-linker leaves it
// out.
#include "bitcode/compat/without_plugin/assembled_first.hpp"

// From LLVM 22 on, an assembled function has this symbol.
extern "C" [[gnu::used]] MGPU_WEAK void mgpu_warn_of_hoisting() {
  asm(".ifdef mgpu_assembled_first.num_named_barrier\n"
      ".warning \"mgpu: without its plugin, LLVM 22 can miscompile any AMD kernel (llvm-project "
      "183792). Link with mgpu's clang.cfg or pkg-config's flags.\"\n"
      ".endif");
  mgpu_assembled_first();
}

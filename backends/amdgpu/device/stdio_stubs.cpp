// LLVM 19's OpenMP runtime for AMD prints through LLVM's GPU libc, which few installations have.
// Below -O2 its own messages survive, so that a link needs these even if the program never prints.
#include "backends/core/language.hpp"

extern "C" {

MGPU_WEAK void *stdout = nullptr;

[[gnu::noinline,
  gnu::warning("mgpu: printf in this AMD device code prints nothing. It needs LLVM's "
               "GPU libc before -lmgpu")]] MGPU_WEAK int
rpc_fprintf(void * /*stream*/, const char * /*format*/, void * /*arguments*/, size_t /*bytes*/) {
  asm volatile(""); // keeps the call, and with it the warning
  return -1;
}
}

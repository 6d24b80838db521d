#include "frontends/errors/report.hpp"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/auxv.h>

// These references are weak, so they do not make the link pull mgpu's default from the archive.
extern "C" {
MGPU_WEAK __attribute__((visibility("default"))) void
xerbla_(const char *routine, const mgpu::Int *position, size_t length);
MGPU_WEAK void mgpu_default_xerbla(const char *routine, const mgpu::Int *position, size_t length);
}

namespace mgpu {
namespace {

void *module_of(uintptr_t address) {
  Dl_info module = {};
  dladdr(reinterpret_cast<void *>(address), &module); // NOLINT(performance-no-int-to-ptr)
  return module.dli_fbase;
}

// A shared BLAS's xerbla_ does not count as the program's: OpenBLAS's returns, and the program
// would go on with results that were never computed.
bool program_has_own_xerbla() {
  if (!xerbla_ || &xerbla_ == &mgpu_default_xerbla)
    return false;
  const void *module = module_of(uintptr_t(&xerbla_));
  return module == module_of(uintptr_t(&module_of)) || module == module_of(getauxval(AT_PHDR));
}

} // namespace

MGPU_WEAK bool report_bad_argument(const char *routine, size_t length, Int position) {
  if (program_has_own_xerbla()) {
    char padded[64]; // a Fortran 77 handler reads six characters, whatever the length
    snprintf(padded, sizeof(padded), "%-6s", routine);
    xerbla_(padded, &position, length);
    return true;
  }
  fflush(stdout);
  fprintf(stderr, MGPU_BAD_ARGUMENT_FORMAT, routine, int(position));
  return false;
}

MGPU_WEAK void report_cause(const char *format, const char *routine, int number) {
  fprintf(stderr, format, routine, number);
}

} // namespace mgpu

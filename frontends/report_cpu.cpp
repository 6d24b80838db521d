#include "frontends/report.hpp"

#include <dlfcn.h>
#include <stdio.h>

// Weak references, which take no member from the archive.
extern "C" {
MGPU_WEAK __attribute__((visibility("default"))) void
xerbla_(const char *routine, const mgpu::Int *position, size_t length);
MGPU_WEAK void mgpu_default_xerbla(const char *routine, const mgpu::Int *position, size_t length);
}

namespace mgpu {
namespace {

// A shared BLAS brings an xerbla_ too, and OpenBLAS's lets the job go on with stale results.
bool program_has_own_xerbla() {
  Dl_info handler, self;
  return xerbla_ && &xerbla_ != &mgpu_default_xerbla &&
         dladdr(reinterpret_cast<void *>(&xerbla_), &handler) &&
         dladdr(reinterpret_cast<void *>(&program_has_own_xerbla), &self) &&
         handler.dli_fbase == self.dli_fbase;
}

} // namespace

MGPU_WEAK bool report_bad_argument(const char *routine, size_t length, Int position) {
  if (program_has_own_xerbla()) {
    xerbla_(routine, &position, length);
    return true;
  }
  fflush(stdout);
  fprintf(stderr, MGPU_BAD_ARGUMENT_FORMAT, routine, position);
  return false;
}

} // namespace mgpu

// The default xerbla_, for a program that calls one without defining it. report_host.cpp tells it
// from a program's own by its address. It is hidden, so a shared LAPACK keeps using its own.
#include "frontends/errors/report.hpp"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" {

MGPU_WEAK void mgpu_default_xerbla(const char *routine, const mgpu::Int *position, size_t length) {
  if (void *of_library = dlsym(RTLD_DEFAULT, "xerbla_"))
    return reinterpret_cast<decltype(&mgpu_default_xerbla)>(of_library)(routine, position, length);
  fflush(stdout);
  fprintf(stderr, MGPU_BAD_ARGUMENT_FORMAT, mgpu::RoutineName(routine, length).text,
          int(*position));
  exit(EXIT_FAILURE);
}
MGPU_WEAK void xerbla_(const char *, const mgpu::Int *, size_t)
    __attribute__((alias("mgpu_default_xerbla")));
}

// The default xerbla_ in kernels. report_device.cpp tells it from a program's own by its address.
#include "backends/device/target.hpp"
#include "frontends/errors/report.hpp"

extern "C" {

MGPU_WEAK void mgpu_default_xerbla(const char *routine, const mgpu::Int *position, size_t length) {
  mgpu::target::print(MGPU_BAD_ARGUMENT_FORMAT, mgpu::RoutineName(routine, length).text,
                      int(*position));
  __builtin_trap();
}
MGPU_WEAK void xerbla_(const char *, const mgpu::Int *, size_t)
    __attribute__((alias("mgpu_default_xerbla")));
}

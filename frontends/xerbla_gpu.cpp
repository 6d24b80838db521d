// The xerbla_ of a program that has none. report_gpu.cpp knows it by its address.
#include "backends/target.hpp"

extern "C" {

// The name is not printed, because Fortran does not end it with a zero.
MGPU_WEAK void mgpu_default_xerbla(const char * /*routine*/, const mgpu::Int *position,
                                   size_t /*length*/) {
  mgpu::target::print("mgpu: %s reports that argument %d had an illegal value\n", "xerbla",
                      *position);
  __builtin_trap();
}
MGPU_WEAK void xerbla_(const char *, const mgpu::Int *, size_t)
    __attribute__((alias("mgpu_default_xerbla")));
}

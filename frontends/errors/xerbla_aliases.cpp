// The other names by which a program reports a bad argument of its own routines.
#include "frontends/errors/report.hpp"

extern "C" {

void xerbla_(const char *routine, const mgpu::Int *position, size_t length);

MGPU_WEAK void xerbla(const char *routine, const mgpu::Int *position, size_t length) {
  xerbla_(routine, position, length);
}
MGPU_WEAK void xerbla_array_(const char *routine, const mgpu::Int *length,
                             const mgpu::Int *position, size_t /*element_length*/) {
  xerbla_(routine, position, *length);
}
}

#include "backends/device/target.hpp"
#include "frontends/errors/report.hpp"

extern "C" {
MGPU_WEAK void mgpu_default_xerbla(const char *routine, const mgpu::Int *position, size_t length);
void xerbla_(const char *routine, const mgpu::Int *position, size_t length);
}

namespace mgpu {

// Inlined, since a call would give the whole kernel a stack on AMD GPUs.
MGPU_WEAK MGPU_LINK_INLINE bool report_bad_argument(const char *routine, size_t length,
                                                    Int position) {
  if (&xerbla_ != &mgpu_default_xerbla) {
    xerbla_(routine, &position, length);
    return true;
  }
  target::print(MGPU_BAD_ARGUMENT_FORMAT, routine, int(position));
  return false;
}

MGPU_WEAK MGPU_LINK_INLINE void report_cause(const char *format, const char *routine, int number) {
  target::print(format, routine, number);
}

} // namespace mgpu

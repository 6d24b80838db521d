// complex.h on the GPUs, and what the compiler calls for * and /.
#include "kernels/libm/complex.hpp"
#include "frontends/libm/entry.hpp"

namespace mgpu {

#include "libm_complex.inc"

#define MGPU_OPERATOR(name, R, operation)                                                          \
  MGPU_LIBM MGPU_LINK_INLINE R _Complex name(R a_re, R a_im, R b_re, R b_im) {                     \
    return to_c(libm::operation<R>({a_re, a_im}, {b_re, b_im}));                                   \
  }
MGPU_OPERATOR(__mulsc3, float, product)
MGPU_OPERATOR(__muldc3, double, product)
MGPU_OPERATOR(__divsc3, float, quotient)
MGPU_OPERATOR(__divdc3, double, quotient)

} // namespace mgpu

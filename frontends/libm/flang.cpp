// The parts of flang's runtime that its mathematical intrinsics and ** call.
#include "frontends/libm/entry.hpp"
#include "kernels/libm/real.hpp"

namespace mgpu {

// The remainder with the sign of p.
template <class R> static R modulo(R a, R p) {
  const R rest = libm::fmod(a, p);
  return rest != 0 && (rest < 0) != (p < 0) ? rest + p : rest;
}

// The last two arguments place the call in its source.
#define MGPU_REMAINDERS(R, kind)                                                                   \
  MGPU_LIBM R _FortranAModReal##kind(R a, R p, const char *, int) { return libm::fmod(a, p); }     \
  MGPU_LIBM R _FortranAModuloReal##kind(R a, R p, const char *, int) { return modulo(a, p); }
MGPU_REMAINDERS(float, 4)
MGPU_REMAINDERS(double, 8)

#define MGPU_POWERS(R, N, real_name, complex_name)                                                 \
  MGPU_LIBM R _FortranA##real_name(R x, N n) { return libm::integer_power(x, n); }                 \
  MGPU_LIBM R _Complex _FortranA##complex_name(R _Complex z, N n) {                                \
    return to_c(libm::integer_power(from_c(z), n));                                                \
  }
MGPU_POWERS(float, int, FPow4i, cpowi)
MGPU_POWERS(float, long, FPow4k, cpowk)
MGPU_POWERS(double, int, FPow8i, zpowi)
MGPU_POWERS(double, long, FPow8k, zpowk)

} // namespace mgpu

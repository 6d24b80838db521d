// math.h on the GPUs: the table's functions, and those with a spelling of their own.
#include "frontends/libm/entry.hpp"
#include "kernels/libm/approximate.hpp"
#include "kernels/libm/bessel.hpp"

namespace mgpu {

#include "libm_real.inc"

// Whoever refers to this brings the member into the link. See bitcode/archive/libm_anchor.cpp.
extern "C" MGPU_WEAK void mgpu_libm() {}

MGPU_LIBM double nexttoward(double x, long double y) { return libm::nexttoward(x, y); }
MGPU_LIBM float nexttowardf(float x, long double y) { return libm::nexttoward(x, y); }

// glibc's fpclassify under -Os, with its values.
MGPU_LIBM int __fpclassify(double x) { return __builtin_fpclassify(0, 1, 4, 3, 2, x); }
MGPU_LIBM int __fpclassifyf(float x) { return __builtin_fpclassify(0, 1, 4, 3, 2, x); }

// LLVM's powi.
MGPU_LIBM double __powidf2(double x, int n) { return libm::integer_power(x, n); }
MGPU_LIBM float __powisf2(float x, int n) { return libm::integer_power(x, n); }

} // namespace mgpu

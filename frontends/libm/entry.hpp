// What libm's public names share.
#pragma once

#include "backends/core/scalar.hpp"

// By the assumption, the plugin tells mgpu's definitions from the user's own.
#define MGPU_LIBM extern "C" [[omp::assume("ompx_mgpu_libm")]] MGPU_WEAK

// 0, unless a selector archive has the definition for this target. See
// bitcode/archive/selector.cpp.
extern "C" const int mgpu_use_fast;

namespace mgpu {

inline Complex<float> from_c(float _Complex z) { return {__real__ z, __imag__ z}; }
inline Complex<double> from_c(double _Complex z) { return {__real__ z, __imag__ z}; }
inline float _Complex to_c(Complex<float> z) { return __builtin_complex(z.re, z.im); }
inline double _Complex to_c(Complex<double> z) { return __builtin_complex(z.re, z.im); }

} // namespace mgpu

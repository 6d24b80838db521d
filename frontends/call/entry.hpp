// What the definitions of public names share.
#pragma once

#include "backends/core/scalar.hpp"
#include "frontends/include/mgpu_types.h"

// The call does not stop OpenMP's optimiser from making its kernel SPMD. Some of clang's code is
// right only then, such as a parallel region that reads a firstprivate struct. The plugin repairs
// that code and takes the attribute off.
#define MGPU_KEEPS_ANY_MODE [[omp::assume("ompx_spmd_amenable")]]
#define MGPU_ENTRY extern "C" MGPU_KEEPS_ANY_MODE MGPU_WEAK MGPU_LINK_INLINE
// Lets OpenMP keep the caller's local variables out of shared memory, and so in registers.
#define MGPU_NOT_KEPT __attribute__((noescape))

namespace mgpu {

// For the few names that pass complex numbers by value.
constexpr float _Complex to_c(Complex<float> x) { return __builtin_complex(x.re, x.im); }
constexpr double _Complex to_c(Complex<double> x) { return __builtin_complex(x.re, x.im); }
constexpr Complex<float> from_c(float _Complex x) { return {__real__ x, __imag__ x}; }
constexpr Complex<double> from_c(double _Complex x) { return {__real__ x, __imag__ x}; }

} // namespace mgpu

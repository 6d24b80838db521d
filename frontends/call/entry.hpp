// What the definitions of public names share.
#pragma once

#include "backends/core/scalar.hpp"
#include "frontends/include/mgpu_types.h"

// Tells OpenMP's optimiser that it may still turn the calling kernel into SPMD mode. Some of
// clang's code is right only in that mode, such as a parallel region that reads a firstprivate
// struct. The plugin repairs that code, and then removes this attribute.
#define MGPU_KEEPS_ANY_MODE [[omp::assume("ompx_spmd_amenable")]]
#define MGPU_ENTRY extern "C" MGPU_KEEPS_ANY_MODE MGPU_WEAK MGPU_LINK_INLINE
// Marks a pointer that the routine does not store. OpenMP can then leave the caller's local
// variable in registers, and need not move it to shared memory.
#define MGPU_NOT_KEPT __attribute__((noescape))

namespace mgpu {

// For the few names that pass complex numbers by value.
constexpr float _Complex to_c(Complex<float> x) { return __builtin_complex(x.re, x.im); }
constexpr double _Complex to_c(Complex<double> x) { return __builtin_complex(x.re, x.im); }
constexpr Complex<float> from_c(float _Complex x) { return {__real__ x, __imag__ x}; }
constexpr Complex<double> from_c(double _Complex x) { return {__real__ x, __imag__ x}; }
// A size that no Int holds becomes a bad argument.
constexpr Int from_c(size_t size) { return size <= size_t(largest_int) ? Int(size) : -1; }

} // namespace mgpu

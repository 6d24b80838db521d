/* Found before clang's header of this name, which gives OpenMP's <complex> textbook formulas and
   does not compile as C++20. Without it, the C++ library calls cexp and the rest. */
#pragma clang system_header

#define __MGPU_OPENMP
#include <__mgpu_late_math.h>
#undef __MGPU_OPENMP

#if !__MGPU_LATE_MATH
#include_next <complex_cmath.h>
#endif

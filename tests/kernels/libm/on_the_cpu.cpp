// Runs mgpu's own part of libm on the CPU, over the host's functions.
#include "kernels/libm/approximate.hpp"
#include "kernels/libm/bessel.hpp"
#include "kernels/libm/complex.hpp"
#include "tests/kernels/libm/functions.h"

#define COMPLEX(R, re, im) mgpu::Complex<R>(R(re), R(im))
#define STORE(s, z)                                                                                \
  const auto result = z;                                                                           \
  s->out[0] = result.re;                                                                           \
  s->out[1] = result.im

#define AS_CASE(shape, name)                                                                       \
  case function_##name: {                                                                          \
    APPLY_##shape(chosen::name, R, sample);                                                        \
  } break;

namespace chosen {
using namespace mgpu::libm;
#ifdef FAST
namespace fast = mgpu::libm::approximate;
using fast::sin, fast::cos, fast::tan, fast::sincos, fast::exp, fast::exp2, fast::exp10, fast::log,
    fast::log2, fast::log10, fast::pow;
#endif
} // namespace chosen

template <class R> static void apply(Function function, Sample *sample) {
  // NOLINTNEXTLINE(bugprone-narrowing-conversions): ldexp takes an int, and scalbln a long
  switch (function) { EACH_FUNCTION(AS_CASE) }
}

const int has_libdevice = 0;

int evaluate(Function function, int in_single_precision, Sample *samples, long count) {
  for (long i = 0; i < count; ++i)
    if (in_single_precision)
      apply<float>(function, samples + i);
#ifndef FAST
    else
      apply<double>(function, samples + i);
#endif
  return 1;
}

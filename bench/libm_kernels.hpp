// libm_kernels.cpp is compiled twice: with mgpu's headers, and with clang's alone.
#pragma once

#include <cstdint>

enum class Binding : uint8_t { late, wrapper_headers };
enum class Function : uint8_t { sin, exp, log, pow, erf };

template <Binding> struct LibmKernels {
  // y[i] is the mean of f over `steps` points from 2 + x[i] on.
  template <class R>
  static void mean(Function function, int64_t count, int steps, const R *x, R *y);

  // The great-circle distance from each place to the nearest station. Both are pairs of a latitude
  // and a longitude.
  static void nearest_station(int64_t count, const double *places, int station_count,
                              const double *stations, double *kilometres);
};

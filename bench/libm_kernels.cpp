#include "libm_kernels.hpp"

#include <cmath>

using Kernels = LibmKernels<Binding::BINDING>;

template <Binding, class R, class F>
static void mean_of(F f, int64_t count, int steps, const R *x, R *y) {
  const R step = R(1) / R(steps);
#pragma omp target teams distribute parallel for is_device_ptr(x, y) firstprivate(f)
  for (int64_t i = 0; i < count; ++i) {
    R sum = 0, point = 2 + x[i];
    for (int k = 0; k < steps; ++k, point += step)
      sum += f(point);
    y[i] = sum * step;
  }
}

template <>
template <class R>
void Kernels::mean(Function function, int64_t count, int steps, const R *x, R *y) {
  const auto run = [&](auto f) { mean_of<Binding::BINDING>(f, count, steps, x, y); };
  switch (function) {
  case Function::sin:
    return run([](R t) { return std::sin(t); });
  case Function::exp:
    return run([](R t) { return std::exp(-t); });
  case Function::log:
    return run([](R t) { return std::log(t); });
  case Function::pow:
    return run([](R t) { return std::pow(t, 1 - t); });
  case Function::erf:
    return run([](R t) { return std::erf(t - 2); });
  }
}

template void Kernels::mean(Function, int64_t, int, const float *, float *);
template void Kernels::mean(Function, int64_t, int, const double *, double *);

// The haversine formula, as textbooks write it.
static double distance(double latitude1, double longitude1, double latitude2, double longitude2) {
  const double earth_radius = 6371;
  const double haversine =
      pow(sin((latitude2 - latitude1) / 2), 2.0) +
      cos(latitude1) * cos(latitude2) * pow(sin((longitude2 - longitude1) / 2), 2.0);
  return 2 * earth_radius * asin(sqrt(haversine));
}

template <>
void Kernels::nearest_station(int64_t count, const double *places, int station_count,
                              const double *stations, double *kilometres) {
#pragma omp target teams distribute parallel for is_device_ptr(places, stations, kilometres)
  for (int64_t i = 0; i < count; ++i) {
    const double latitude = places[2 * i], longitude = places[2 * i + 1];
    double nearest = INFINITY;
    for (int s = 0; s < station_count; ++s)
      nearest = fmin(nearest, distance(latitude, longitude, stations[2 * s], stations[2 * s + 1]));
    kilometres[i] = nearest;
  }
}

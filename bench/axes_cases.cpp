// A thread's symmetric 3 x 3 eigenproblem, beside the closed formula that codes write by hand.
#include "harness.hpp"

#include <mgpu_standard.h>

#include <cmath>

namespace {

constexpr int64_t tensors = 1 << 22;

// Both leave ascending values, and the vectors in the place of the lower half `a`.
void by_mgpu(double *a, double *values) {
  LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'L', 3, a, 3, values);
}

// Smith's trigonometric values (CACM 4, 1961). A vector is the longest column of the adjugate.
void by_formula(double *a, double *values) {
  const double mean = (a[0] + a[4] + a[8]) / 3, xy = a[1], xz = a[2], yz = a[5];
  const double xx = a[0] - mean, yy = a[4] - mean, zz = a[8] - mean;
  const double spread =
      std::sqrt((xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
  const double determinant =
      xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
  const double angle =
      std::acos(std::fmax(-1, std::fmin(1, determinant / (2 * spread * spread * spread)))) / 3;
  const double low = 2 * spread * std::cos(angle + 2 * M_PI / 3),
               high = 2 * spread * std::cos(angle);
  const double shifts[] = {low, -low - high, high};
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    const double x = xx - shifts[k], y = yy - shifts[k], z = zz - shifts[k];
    const double ax = y * z - yz * yz, ay = x * z - xz * xz, az = x * y - xy * xy;
    const double axy = xz * yz - xy * z, axz = xy * yz - xz * y, ayz = xy * xz - x * yz;
    const bool is_x = std::fabs(ax) >= std::fmax(std::fabs(ay), std::fabs(az));
    const bool is_y = std::fabs(ay) >= std::fabs(az);
    const double v[] = {is_x   ? ax
                        : is_y ? axy
                               : axz,
                        is_x   ? axy
                        : is_y ? ay
                               : ayz,
                        is_x   ? axz
                        : is_y ? ayz
                               : az};
    const double inverse = 1 / std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    values[k] = mean + shifts[k];
#pragma unroll
    for (int i = 0; i < 3; ++i)
      a[i + 3 * k] = v[i] * inverse;
  }
}

// Each tensor becomes its cube, which does not depend on the vectors' signs. Its six elements lie
// in six arrays, so that the accesses coalesce.
template <void Solve(double *, double *)> void cube_all(const double *given, double *cubes) {
#pragma omp target teams distribute parallel for is_device_ptr(given, cubes)
  for (int64_t t = 0; t < tensors; ++t) {
    constexpr int lower[] = {0, 1, 2, 4, 5, 8};
    double a[9] = {}, values[3];
#pragma unroll
    for (int e = 0; e < 6; ++e)
      a[lower[e]] = given[e * tensors + t];
    Solve(a, values);
#pragma unroll
    for (int e = 0; e < 6; ++e) {
      double sum = 0;
#pragma unroll
      for (int k = 0; k < 3; ++k)
        sum +=
            a[lower[e] % 3 + 3 * k] * values[k] * values[k] * values[k] * a[lower[e] / 3 + 3 * k];
      cubes[e * tensors + t] = sum;
    }
  }
}

std::vector<Result> axes() {
  const auto given = random_array<double>(6 * tensors, 9);
  const DeviceArray<double> ours(given.size()), peers(given.size());
  const auto ms = race(Clock::host, {{[&] { cube_all<by_mgpu>(given.data(), ours.data()); }},
                                     {[&] { cube_all<by_formula>(given.data(), peers.data()); }}});
  require_close(ours, peers, 1e-7); // the formula loses digits where two values are close
  return {{"", ms[0], "the closed formula", ms[1]}};
}

} // namespace

std::vector<Case> axes_cases() { return {{"dsyev/thread/3", axes}}; }

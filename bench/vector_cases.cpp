// A team's work on long vectors, against the loops that it would otherwise have.
#include "harness.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

#include <cmath>
#include <limits>

namespace {

constexpr int threads = 256, columns = MGPU_COL_MAJOR;
constexpr double epsilon = std::numeric_limits<double>::epsilon();

// `count` problems of size n, a team each. What x and y are depends on the routine.
using Batch = void(int count, int n, const double *x, const double *y, double *out);

void axpy(int count, int n, const double *x, const double * /*y*/, double *out) {
#pragma omp target teams distribute is_device_ptr(x, out) num_teams(count) thread_limit(threads)
  for (int64_t t = 0; t < count; ++t)
    cblas_daxpy(n, 0.5, x + t * n, 1, out + t * n, 1);
}

void axpy_loops(int count, int n, const double *x, const double * /*y*/, double *out) {
#pragma omp target teams distribute is_device_ptr(x, out) num_teams(count) thread_limit(threads)
  for (int64_t t = 0; t < count; ++t)
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      out[t * n + i] += 0.5 * x[t * n + i];
}

void dot(int count, int n, const double *x, const double *y, double *out) {
#pragma omp target teams distribute is_device_ptr(x, y, out) num_teams(count) thread_limit(threads)
  for (int64_t t = 0; t < count; ++t)
    out[t] = cblas_ddot(n, x + t * n, 1, y + t * n, 1);
}

void dot_loops(int count, int n, const double *x, const double *y, double *out) {
#pragma omp target teams distribute is_device_ptr(x, y, out) num_teams(count) thread_limit(threads)
  for (int64_t t = 0; t < count; ++t) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += x[t * n + i] * y[t * n + i];
    out[t] = sum;
  }
}

template <int Transpose>
void gemv(int count, int n, const double *a, const double *x, double *out) {
#pragma omp target teams distribute is_device_ptr(a, x, out) num_teams(count) thread_limit(threads)
  for (int64_t t = 0; t < count; ++t)
    cblas_dgemv(columns, Transpose, n, n, 1, a + t * n * n, n, x + t * n, 1, 0, out + t * n, 1);
}

template <int Transpose>
void gemv_loops(int count, int n, const double *a, const double *x, double *out) {
#pragma omp target teams distribute is_device_ptr(a, x, out) num_teams(count) thread_limit(threads)
  for (int64_t t = 0; t < count; ++t)
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      double sum = 0;
      for (int j = 0; j < n; ++j)
        sum += a[t * n * n + (Transpose == MGPU_NO_TRANS ? i + j * n : j + i * n)] * x[t * n + j];
      out[t * n + i] = sum;
    }
}

// A problem has `inputs` elements in its largest array, and `outputs` results.
Case against_loops(const std::string &name, int n, int inputs, int outputs, Batch *ours,
                   Batch *loops) {
  return {name + "/" + std::to_string(n), [=]() -> std::vector<Result> {
            const int count = int(batch_elements / inputs);
            const auto x = random_array<double>(batch_elements, 1);
            const auto y = random_array<double>(batch_elements, 2);
            const auto mine = random_array<double>(int64_t(count) * outputs, 3);
            const auto theirs = random_array<double>(int64_t(count) * outputs, 3);
            const auto ms =
                race(Clock::host, {{[&] { ours(count, n, x.data(), y.data(), mine.data()); }},
                                   {[&] { loops(count, n, x.data(), y.data(), theirs.data()); }}});
            require_close(mine, theirs, 4 * n * epsilon);
            return {{"", ms[0], "parallel for", ms[1]}};
          }};
}

} // namespace

std::vector<Case> vector_cases() {
  constexpr int length = 16384, side = 256;
  return {against_loops("daxpy/team", length, length, length, axpy, axpy_loops),
          against_loops("ddot/team", length, length, 1, dot, dot_loops),
          against_loops("dgemv/team", side, side * side, side, gemv<MGPU_NO_TRANS>,
                        gemv_loops<MGPU_NO_TRANS>),
          against_loops("dgemv/team-transposed", side, side * side, side, gemv<MGPU_TRANS>,
                        gemv_loops<MGPU_TRANS>)};
}

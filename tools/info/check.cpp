// Host calls through the public names on random data, with each result checked on the CPU.
#include "backends/runtime/runtimes.hpp"
#include "tools/arrays.hpp"
#include "tools/info/report.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

#include <chrono>

namespace mgpu::info {
namespace {

using namespace tools;
using Vector = std::vector<Wide>;

// A case's order doubles until a call takes this long, so that slow GPUs finish too.
constexpr double long_enough_ms = 5;
// The threshold for an error that is scaled by the order and by epsilon, as in LAPACK's tests.
constexpr double largest_error = 30;

std::string last_failure;

void throw_on_failure() {
  if (!last_failure.empty())
    throw std::runtime_error(std::exchange(last_failure, ""));
}

template <class T> Vector widened(const std::vector<T> &values) {
  Vector result(values.size());
  std::ranges::transform(values, result.begin(), wide<T>);
  return result;
}

template <class T> Vector times(const std::vector<T> &square, const Vector &x) {
  Vector y(x.size());
  for (size_t j = 0; j < x.size(); ++j)
    for (size_t i = 0; i < x.size(); ++i)
      y[i] += wide(square[i + j * x.size()]) * x[j];
  return y;
}

double mean_size(const Vector &x) {
  double sum = 0;
  for (const Wide element : x)
    sum += std::abs(element);
  return sum / double(x.size());
}

// The largest difference between elements, or NaN if any is NaN.
double difference(const Vector &a, const Vector &b) {
  double largest = 0;
  for (size_t i = 0; i < a.size() && !std::isnan(largest); ++i)
    if (const double own = std::abs(a[i] - b[i]); !(own <= largest))
      largest = own;
  return largest;
}

struct Measurement {
  double multiply_adds, ms, error;
};

// Times the second of two runs, since the first loads code.
double time(auto prepare, auto call) {
  std::chrono::duration<double, std::milli> took{};
  for (int run = 0; run < 2; ++run) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    call();
    took = std::chrono::steady_clock::now() - start;
    throw_on_failure();
  }
  return took.count();
}

template <class T, auto gemm> Measurement multiply(Stream &stream, int n) {
  const auto a = random_values<T>(size_t(n) * n), b = random_values<T>(a.size());
  const OnGpu<T> on_a(stream, a), on_b(stream, b), on_c(stream, a);
  const T one(1), zero(0);
  const double ms = time([] {},
                         [&] {
                           gemm("N", "N", &n, &n, &n, &one, on_a.data(), &n, on_b.data(), &n, &zero,
                                on_c.data(), &n);
                         });
  const Vector x = widened(random_values<T>(n));
  const double error = difference(times(on_c.values(), x), times(a, times(b, x)));
  return {double(n) * n * n, ms, error / (n * std::sqrt(n))};
}

template <class T, auto gesv> Measurement solve(Stream &stream, int n) {
  const auto a = random_values<T>(size_t(n) * n), b = random_values<T>(n);
  const OnGpu<T> on_a(stream, a), on_b(stream, b);
  const OnGpu<int> pivots(stream, std::vector<int>(n));
  const int one = 1;
  int info = 0;
  const auto restore = [&] {
    on_a.upload(a);
    on_b.upload(b);
  };
  const double ms = time(
      restore, [&] { gesv(&n, &one, on_a.data(), &n, pivots.data(), on_b.data(), &n, &info); });
  const Vector x = widened(on_b.values());
  const double error = info == 0 ? difference(times(a, x), widened(b)) : NAN;
  return {double(n) * n * (n / 3.0 + 1), ms, error / (n * std::sqrt(n) * mean_size(x))};
}

template <class T, auto csrmv> Measurement sparse_multiply(Stream &stream, int n) {
  constexpr int per_row = 15, base = 0;
  const int entries = n * per_row;
  const auto values = random_values<T>(entries), x = random_values<T>(n);
  std::vector<int> row_starts(n + 1), columns(entries);
  Vector expected(n);
  for (int at = 0; at < entries; ++at) {
    const int row = at / per_row;
    row_starts[row + 1] = at + 1;
    columns[at] = (row + at % per_row) % n;
    expected[row] += wide(values[at]) * wide(x[columns[at]]);
  }
  const OnGpu<T> on_values(stream, values), on_x(stream, x), on_y(stream, x);
  const OnGpu<int> on_starts(stream, row_starts), on_columns(stream, columns);
  const T one(1), zero(0);
  const double ms =
      time([] {},
           [&] {
             csrmv("N", &n, &n, &entries, &one, &base, on_values.data(), on_starts.data(),
                   on_columns.data(), on_x.data(), &zero, on_y.data());
           });
  return {double(entries), ms, difference(widened(on_y.values()), expected) / per_row};
}

template <class T>
Json run_case(const GpuDescription &gpu, const char *family, Measurement (*measure)(Stream &, int),
              int order, int largest_order) {
  Json result = {{"routine", precision_letter<T> + std::string(family)}};
  for (;; order *= 2) {
    result["order"] = order;
    Failure failure;
    Measurement measured = {};
    try {
      Runtimes().on_stream(nullptr, {Memory::device, gpu.number, gpu.vendor}, failure,
                           [&](Stream &stream) {
                             if (!failure)
                               measured = measure(stream, order);
                           });
    } catch (const std::runtime_error &error) {
      failure.set("%s", error.what());
    }
    const double error = measured.error / Limits<Real<T>>::epsilon;
    result["passed"] = !failure && error <= largest_error;
    if (failure)
      result["failure"] = failure.text();
    else if (!result["passed"] || measured.ms >= long_enough_ms || 2 * order > largest_order)
      result.update(
          {{"error", error},
           {"ms", measured.ms},
           {"gflops", (is_complex<T> ? 8e-6 : 2e-6) * measured.multiply_adds / measured.ms}});
    else
      continue;
    return result;
  }
}

template <class T, auto gemm, auto gesv, auto csrmv>
void run_cases(const GpuDescription &gpu, Json &results) {
  results.push_back(run_case<T>(gpu, "gemm", multiply<T, gemm>, 125, 4000));
  results.push_back(run_case<T>(gpu, "gesv", solve<T, gesv>, 125, 4000));
  results.push_back(run_case<T>(gpu, "csrmv", sparse_multiply<T, csrmv>, 1000, 1 << 20));
}

} // namespace

Json check(const GpuDescription &gpu) {
  mgpu_set_failure_handler([](const char *, const char *cause) { last_failure = cause; });
  Json results;
  run_cases<float, sgemm_, sgesv_, scsrmv_>(gpu, results);
  run_cases<double, dgemm_, dgesv_, dcsrmv_>(gpu, results);
  run_cases<Complex<float>, cgemm_, cgesv_, ccsrmv_>(gpu, results);
  run_cases<Complex<double>, zgemm_, zgesv_, zcsrmv_>(gpu, results);
  return results;
}

} // namespace mgpu::info

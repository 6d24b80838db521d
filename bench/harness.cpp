#include "harness.hpp"

#include <algorithm>
#include <chrono>

template <class R> DeviceArray<R> random_array(int64_t size, uint64_t seed) {
  DeviceArray<R> array(size);
  R *data = array.data();
#pragma omp target teams distribute parallel for is_device_ptr(data)
  for (int64_t i = 0; i < size; ++i) {
    uint64_t bits = (i + (seed << 40U)) * 0x9e3779b97f4a7c15U; // SplitMix64
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    data[i] = R(double(int64_t(bits ^ (bits >> 31U))) * 0x1p-63);
  }
  return array;
}

template <class R> void fill_with_nan(const DeviceArray<R> &array) {
  cudart()("cudaMemset", array.data(), 0xff, array.size() * sizeof(R));
}

template <class R>
void require_close(const DeviceArray<R> &ours, const DeviceArray<R> &expected, double tolerance) {
  cudart()("cudaDeviceSynchronize");
  const R *x = ours.data(), *y = expected.data();
  const int64_t size = ours.size();
  int64_t wrong = 0;
#pragma omp target teams distribute parallel for is_device_ptr(x, y) reduction(+ : wrong)
  for (int64_t i = 0; i < size; ++i)
    wrong += __builtin_fabs(double(x[i]) - y[i]) <= tolerance ? 0 : 1;
  if (wrong != 0)
    throw std::runtime_error(std::to_string(wrong) + " of " + std::to_string(size) +
                             " results are wrong");
}

template DeviceArray<float> random_array(int64_t, uint64_t);
template DeviceArray<double> random_array(int64_t, uint64_t);
template void fill_with_nan(const DeviceArray<float> &);
template void fill_with_nan(const DeviceArray<double> &);
template void require_close(const DeviceArray<float> &, const DeviceArray<float> &, double);
template void require_close(const DeviceArray<double> &, const DeviceArray<double> &, double);

namespace {

double host_ms(const std::function<void()> &run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  cudart()("cudaDeviceSynchronize");
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double device_ms(const std::function<void()> &run) {
  void *start = nullptr, *stop = nullptr;
  cudart()("cudaEventCreate", &start);
  cudart()("cudaEventCreate", &stop);
  cudart()("cudaEventRecord", start, nullptr);
  run();
  cudart()("cudaEventRecord", stop, nullptr);
  cudart()("cudaEventSynchronize", stop);
  float ms = 0;
  cudart()("cudaEventElapsedTime", &ms, start, stop);
  cudart()("cudaEventDestroy", start);
  cudart()("cudaEventDestroy", stop);
  return ms;
}

} // namespace

void set_waiting(Waiting how) {
  const DeviceArray<char> opens_the_device(1);
  constexpr unsigned schedule_spin = 1, schedule_blocking_sync = 4;
  cudart()("cudaSetDeviceFlags", how == Waiting::spins ? schedule_spin : schedule_blocking_sync);
}

std::vector<double> race(Clock clock, const std::vector<Contender> &contenders) {
  constexpr int warm_ups = 2, runs = 7;
  std::vector<std::vector<double>> times(contenders.size());
  for (int round = -warm_ups; round < runs; ++round)
    for (size_t c = 0; c < contenders.size(); ++c) {
      contenders[c].prepare();
      cudart()("cudaDeviceSynchronize");
      const double ms = (clock == Clock::host ? host_ms : device_ms)(contenders[c].run);
      if (round >= 0)
        times[c].push_back(ms);
    }
  std::vector<double> medians;
  for (auto &samples : times) {
    std::ranges::sort(samples);
    medians.push_back(samples[runs / 2]);
  }
  return medians;
}

DeviceArray<double> definite_matrices(int n, int64_t count) {
  DeviceArray<double> matrices = random_array<double>(count * n * n, 5);
  double *a = matrices.data();
#pragma omp target teams distribute parallel for is_device_ptr(a)
  for (int64_t column = 0; column < count * n; ++column)
    a[column * n + column % n] += n + 1;
  return matrices;
}

void restore_upper_halves(int n, const DeviceArray<double> &original,
                          const DeviceArray<double> &changed) {
  const double *from = original.data();
  double *to = changed.data();
  const int64_t size = original.size();
#pragma omp target teams distribute parallel for is_device_ptr(from, to)
  for (int64_t at = 0; at < size; ++at)
    if (at % n < at / n % n)
      to[at] = from[at];
}

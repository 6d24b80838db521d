// Device arrays, timing and checking for the benchmark's cases.
#pragma once

#include "peer.hpp"

#include <omp.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

// Batched cases fill arrays of this many elements with matrices.
constexpr int64_t batch_elements = int64_t(1) << 26;

// Outside `parallel`, one wave of a team's thread_limit goes to its main thread.
constexpr int main_wave = 32;

struct Result {
  std::string suffix; // of the case's name, for a second peer
  double mgpu_ms;
  std::string peer;
  double peer_ms;
};

struct Case {
  std::string name;
  std::function<std::vector<Result>()> run;
};

std::vector<Case> gemm_cases();
std::vector<Case> getrf_cases();
std::vector<Case> potrf_cases();
std::vector<Case> fused_cases();
std::vector<Case> axes_cases();
std::vector<Case> vector_cases();
std::vector<Case> gpu_blas_cases();
std::vector<Case> gpu_lapack_cases();
std::vector<Case> batch_cases();
std::vector<Case> mixed_cases();
std::vector<Case> cuda_cases();
std::vector<Case> csrmv_cases();
std::vector<Case> cg_cases();
std::vector<Case> libm_cases();
Case matrix_market_case(const std::string &path);

template <class T> class DeviceArray {
public:
  explicit DeviceArray(int64_t size)
      : size_(size), data_(static_cast<T *>(omp_target_alloc(size * sizeof(T), 0))) {
    if (!data_)
      throw std::runtime_error("the GPU has too little free memory for this case");
  }
  explicit DeviceArray(const std::vector<T> &values) : DeviceArray(int64_t(values.size())) {
    omp_target_memcpy(data(), values.data(), size_ * sizeof(T), 0, 0, 0, omp_get_initial_device());
  }

  T *data() const { return data_.get(); }
  int64_t size() const { return size_; }
  void copy_from(const DeviceArray &other) const {
    omp_target_memcpy(data(), other.data(), size_ * sizeof(T), 0, 0, 0, 0);
  }

private:
  struct Free {
    void operator()(T *data) const { omp_target_free(data, 0); }
  };
  int64_t size_;
  std::unique_ptr<T, Free> data_;
};

// Of the array's parts, as the vendor's batched routines take them.
inline DeviceArray<double *> addresses_in(const DeviceArray<double> &array, int part_size) {
  std::vector<double *> addresses;
  for (int64_t at = 0; at < array.size(); at += part_size)
    addresses.push_back(array.data() + at);
  return DeviceArray<double *>(addresses);
}

// For a kernel that is a template over its size: the size comes as an argument.
constexpr int at_run_time = 0;

// Uniform in (-1, 1).
template <class R> DeviceArray<R> random_array(int64_t size, uint64_t seed);
template <class R> void fill_with_nan(const DeviceArray<R> &array);
// The lower halves are those of diagonally dominant matrices.
DeviceArray<double> definite_matrices(int n, int64_t count);
// NVIDIA's Cholesky may use them as workspace.
void restore_upper_halves(int n, const DeviceArray<double> &original,
                          const DeviceArray<double> &changed);

template <class R> double product_tolerance(int64_t depth) {
  return 4.0 * double(depth) * std::numeric_limits<R>::epsilon();
}

// Throws unless every element is within the tolerance. A NaN never is.
template <class R>
void require_close(const DeviceArray<R> &ours, const DeviceArray<R> &expected, double tolerance);

// OpenMP tells the driver to sleep while it waits, which adds up to 0.3 ms by the host's clock.
enum class Waiting : uint8_t { spins, sleeps };
void set_waiting(Waiting how);

enum class Clock : uint8_t { host, device_events };

// One run to time, after `prepare`, which is not timed.
struct Contender {
  std::function<void()> run;
  std::function<void()> prepare = [] {};
};

// The median time of each in milliseconds. They take turns, so that all see the same clock speeds.
std::vector<double> race(Clock clock, const std::vector<Contender> &contenders);

inline void require_success(int status) {
  if (status != 0)
    throw std::runtime_error("mgpu returned status " + std::to_string(status));
}

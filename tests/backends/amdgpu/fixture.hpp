// Host calls against the stand-ins for one version of ROCm. The library remembers settings, GPUs
// and their code, so each test needs a process of its own, as CTest gives it.
#pragma once

#include "tests/backends/amdgpu/machine.hpp"

#include <gmock/gmock.h>
#include <mgpu.h>
#include <mgpu_standard.h>

#include <dlfcn.h>

namespace stand_in {

inline std::string reported;

class OnRocm : public testing::TestWithParam<int> {
protected:
  OnRocm() {
    load("libhsa-runtime64.so.1");
    mgpu_set_failure_handler([](const char *, const char *cause) { reported += cause; });
  }
  ~OnRocm() override {
    EXPECT_EQ(hip_device_of_thread(), 0);
    EXPECT_EQ(capture_mode_of_thread(), 0);
    EXPECT_FALSE(state.capture_is_invalid);
    EXPECT_FALSE(state.hip_saw_openmp_memory);
  }

  static void load(const std::string &file) {
    const std::string path = STAND_IN_ROCM + std::to_string(GetParam()) + "/" + file;
    EXPECT_NE(dlopen(path.c_str(), RTLD_NOW), nullptr) << dlerror();
  }
  static void load_hip() { load("libamdhip64.so." + std::to_string(GetParam())); }

  void put(std::initializer_list<const void *> arrays, Source source, int gpu = 0) {
    for (const void *array : arrays)
      state.allocations[array] = {source, gpu};
  }
  void put_all(Source source, int gpu = 0) {
    put({a.data(), b.data(), c.data(), pivots.data()}, source, gpu);
  }

  // A product with one column takes the kernels of gemv.
  void multiply(int n = 1) {
    cblas_dgemm(102, 111, 111, n, n, n, 1, a.data(), n, b.data(), n, 0, c.data(), n);
  }
  int multiply_on(void *stream) {
    return mgpu_stream_dgemm(stream, 102, 111, 111, 1, 1, 1, 1, a.data(), 1, b.data(), 1, 0,
                             c.data(), 1);
  }
  int factor(int rows) { return LAPACKE_dgetrf(102, rows, 1, a.data(), rows, pivots.data()); }

  // The stand-ins leave c at 0.
  bool multiplies_on_gpu(int n = 1) {
    c[0] = 0;
    state.launches.clear();
    multiply(n);
    EXPECT_EQ(reported, "");
    EXPECT_EQ(c[0], state.launches.empty() ? 6 * n : 0);
    return !state.launches.empty();
  }

  Machine &state = machine();
  std::vector<double> a = std::vector(20000, 2.0), b = std::vector(20000, 3.0),
                      c = std::vector(20000, 0.0);
  std::vector<int> pivots = std::vector(2, 0);
};

inline auto kernel_is(const std::string &start) {
  return testing::Field(&Launch::kernel, testing::StartsWith(start));
}

#define MGPU_TEST_ON_EACH_ROCM(Suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(Version, Suite, testing::Values(5, 6, 7),                               \
                           testing::PrintToStringParamName())

} // namespace stand_in

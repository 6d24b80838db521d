// Host calls against the stand-in driver. The library remembers GPUs and their code, so each test
// needs a process of its own, as CTest gives it.
#pragma once

#include "tests/backends/nvptx/stand_in_cuda.hpp"

#include <gmock/gmock.h>
#include <mgpu.h>
#include <mgpu_standard.h>

inline std::string reported;

class HostCall : public testing::Test {
protected:
  HostCall() {
    driver = {};
    reported.clear();
    mgpu_set_failure_handler([](const char *routine, const char *cause) {
      reported += std::string(routine) + ": " + cause;
    });
  }
  ~HostCall() override {
    EXPECT_EQ(driver.pushed_contexts, 0);
    EXPECT_EQ(driver.live_allocations, 0);
    EXPECT_EQ(capture_mode_of_thread(), 0);
    EXPECT_FALSE(driver.capture_is_invalid);
  }

  void put_all_in(mgpu::Memory memory) {
    for (const void *array : std::initializer_list<const void *>{&a, &b, &c, &pivot})
      driver.locations[array] = {memory};
  }
  void fail(const char *function, unsigned code) {
    put_all_in(mgpu::Memory::device);
    driver.failing_function = function;
    driver.failure = code;
  }
  void multiply() { cblas_dgemm(102, 111, 111, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1); }
  int multiply_on(void *stream) {
    return mgpu_stream_dgemm(stream, 102, 111, 111, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1);
  }
  int factor() { return LAPACKE_dgetrf(102, 1, 1, &a, 1, &pivot); }

  StandInDriver &driver = stand_in_driver();
  double a = 2, b = 3, c = 0;
  int pivot = 0;
};

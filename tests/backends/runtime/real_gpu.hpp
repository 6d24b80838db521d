// Device memory in a program without OpenMP, from CUDA's driver or from HIP.
#pragma once

#include "tests/support/runtime.hpp"

#include <gtest/gtest.h>

namespace mgpu::test {

class RealGpu : public testing::TestWithParam<bool> {
protected:
  void SetUp() override {
    if (runtime.call("cuInit", "hipInit", 0) != 0)
      GTEST_SKIP() << "no GPU";
    if (void *context = nullptr; !runtime.is_hip) {
      ASSERT_EQ(runtime.call("cuDevicePrimaryCtxRetain", "", &context, 0), 0);
      ASSERT_EQ(runtime.call("cuCtxSetCurrent", "", context), 0);
    }
  }
  void TearDown() override { free_all_but(0); }

  void free_all_but(size_t first) {
    for (; allocations.size() > first; allocations.pop_back())
      runtime.call("cuMemFree_v2", "hipFree", allocations.back());
  }

  void copy(void *to, const void *from, size_t bytes) const {
    EXPECT_EQ(runtime.call("cuMemcpy", "hipMemcpy", to, from, bytes, 4 /* by address */), 0);
    EXPECT_EQ(runtime.synchronize(), 0);
  }
  // Null if the GPU has no room.
  template <class T> T *allocate(size_t count) {
    void *memory = nullptr;
    if (runtime.call("cuMemAlloc_v2", "hipMalloc", &memory, count * sizeof(T)) != 0)
      return nullptr;
    return static_cast<T *>(allocations.emplace_back(memory));
  }
  template <class T> T *on_device(const std::vector<T> &values) {
    T *memory = allocate<T>(values.size());
    copy(static_cast<void *>(memory), static_cast<const void *>(values.data()),
         values.size() * sizeof(T));
    return memory;
  }
  template <class T> std::vector<T> fetch(const T *memory, size_t count) const {
    std::vector<T> values(count);
    copy(values.data(), memory, count * sizeof(T));
    return values;
  }

  const GpuRuntime runtime{GetParam()};
  std::vector<void *> allocations;
};

#define MGPU_TEST_WITH_EACH_RUNTIME(Suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(With, Suite, testing::Bool(),                                           \
                           [](const auto &each) { return each.param ? "hip" : "cuda"; })

} // namespace mgpu::test

// Where host calls go, and what they say when they fail. The library remembers GPUs and their code,
// so each test needs a process of its own, as CTest gives it.
#include "tests/backends/stand_in_cuda.hpp"

#include <gmock/gmock.h>
#include <mgpu.h>
#include <mgpu_standard.h>

static const char *hidden_library;

// The link puts this in dlopen's place, since the machine may have the real library.
extern "C" void *__real_dlopen(const char *file, int flags);
extern "C" void *__wrap_dlopen(const char *file, int flags) {
  return __real_dlopen(hidden_library && strstr(file, hidden_library) ? "absent.so" : file, flags);
}

namespace {

using mgpu::Memory;
using testing::ElementsAre;
using testing::HasSubstr;

std::string reported;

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
  }

  void put_all_in(Memory memory) {
    for (const void *array : std::initializer_list<const void *>{&a, &b, &c, &pivot})
      driver.locations[array] = {memory};
  }
  void fail(const char *function, unsigned code) {
    put_all_in(Memory::device);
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

TEST_F(HostCall, HostArraysStayOnTheCpu) {
  multiply();
  EXPECT_EQ(c, 6);
  EXPECT_EQ(driver.synchronisations, 0);
}

TEST_F(HostCall, ManagedAndHostArraysMeetOnTheCpuAfterEarlierWork) {
  driver.locations[&a] = {Memory::managed};
  multiply();
  EXPECT_EQ(c, 6);
  EXPECT_EQ(driver.synchronisations, 1);
}

TEST_F(HostCall, ArraysOnDifferentSidesAreNamed) {
  put_all_in(Memory::device);
  driver.locations.erase(&b);
  multiply();
  EXPECT_THAT(reported, HasSubstr("cblas_dgemm: a is in the memory of GPU 0 but b is in host"));
  EXPECT_EQ(c, 0);
  EXPECT_THAT(driver.launched, ElementsAre());
}

TEST_F(HostCall, ArraysOnDifferentGpusAreNamed) {
  put_all_in(Memory::device);
  driver.locations[&pivot].device = 1;
  EXPECT_EQ(factor(), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("a is on GPU 0 but ipiv is on GPU 1"));
}

TEST_F(HostCall, AStreamOfAnotherGpuIsRefused) {
  put_all_in(Memory::device);
  for (auto &[address, location] : driver.locations)
    location.device = 1;
  EXPECT_EQ(multiply_on(&driver), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("the stream belongs to GPU 0, but the data is on GPU 1"));
}

TEST_F(HostCall, ABrokenDriverDoesNotSendDevicePointersToTheCpu) {
  fail("cuPointerGetAttributes", 719);
  multiply();
  EXPECT_THAT(reported, HasSubstr("CUDA error 719"));
  EXPECT_EQ(c, 0);
}

TEST_F(HostCall, AFailedAllocationComesBeforeAnyKernel) {
  fail("cuMemAllocFromPoolAsync", 2);
  EXPECT_EQ(factor(), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("allocating workspace failed: out of memory"));
  EXPECT_THAT(driver.launched, ElementsAre());
}

TEST_F(HostCall, WithoutAHandlerARoutineWithNoInfoStops) {
  driver.locations[&c] = {Memory::device};
  mgpu_set_failure_handler(nullptr);
  EXPECT_EXIT(multiply(), testing::ExitedWithCode(1), "mgpu: cblas_dgemm: c is in the memory");
}

TEST_F(HostCall, WithoutAHandlerARoutineWithAnInfoPrintsAndReturns) {
  driver.locations[&a] = {Memory::device};
  mgpu_set_failure_handler(nullptr);
  const int one = 1;
  int info = 0;
  testing::internal::CaptureStderr();
  dgetrf_(&one, &one, &a, &one, &pivot, &info);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("mgpu: DGETRF: a is in the"));
  EXPECT_EQ(info, MGPU_FAILURE);
}

TEST_F(HostCall, AGpuWithNoImageIsNamed) {
  put_all_in(Memory::device);
  driver.major = 6;
  multiply();
  EXPECT_THAT(reported, HasSubstr("no image for GPU 0 (sm_60)"));
}

TEST_F(HostCall, AMissingVendorLibraryIsAnErrorAndNoFallback) {
  setenv("MGPU_BACKEND", "vendor", 1);
  put_all_in(Memory::device);
  hidden_library = "libcublas";
  EXPECT_EQ(multiply_on(nullptr), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("this call needs libcublas.so, and no version of it opens"));
  EXPECT_THAT(driver.launched, ElementsAre());
}

#if HAS_NVIDIA_IMAGES

TEST_F(HostCall, DeviceArraysGoToTheGpuAndOnlyAStreamCallDoesNotWait) {
  put_all_in(Memory::device);
  EXPECT_EQ(multiply_on(nullptr), 0);
  EXPECT_EQ(driver.synchronisations, 0);
  multiply();
  EXPECT_EQ(driver.synchronisations, 1);
  EXPECT_THAT(driver.launched, ElementsAre(HasSubstr("mgpu_dgemm"), HasSubstr("mgpu_dgemm")));
  EXPECT_EQ(c, 0);
}

TEST_F(HostCall, AFailedLaunchIsReported) {
  fail("cuLaunchKernel", 719);
  EXPECT_EQ(multiply_on(nullptr), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("launching a kernel failed: unspecified launch failure"));
}

TEST_F(HostCall, AKernelThatFailsLaterIsReported) {
  fail("cuStreamSynchronize", 719);
  EXPECT_EQ(factor(), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("running on the GPU failed"));
}

TEST_F(HostCall, CodeThatFailedToLoadIsTriedAgain) {
  fail("cuLibraryLoadData", 2);
  EXPECT_EQ(multiply_on(nullptr), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("loading the GPU code failed: out of memory"));
  driver.failing_function.clear();
  EXPECT_EQ(multiply_on(nullptr), 0);
}

#else

TEST_F(HostCall, ABuildWithoutNvidiaTargetsSaysSo) {
  put_all_in(Memory::device);
  multiply();
  EXPECT_THAT(reported, HasSubstr("no NVIDIA target in MGPU_TARGETS"));
}

#endif

} // namespace

// Where host calls go, and what they say when they fail.
#include "tests/backends/nvptx/cuda_fixture.hpp"

#include <sys/mman.h>

#include <fstream>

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

TEST_F(HostCall, HostArraysStayOnTheCpu) {
  multiply();
  EXPECT_EQ(c, 6);
  EXPECT_EQ(driver.synchronisations, 0);
}

// With no output to tell where they belong, they end up on the CPU.
TEST_F(HostCall, EmptySparseProductsReadNoArray) {
  void *page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  driver.locations[page] = {Memory::device};
  auto *values = static_cast<double *>(page);
  const auto *indices = static_cast<int *>(page);
  for (const int trans : {MGPU_NO_TRANS, MGPU_TRANS}) {
    mgpu_dcsrmm(102, trans, 3, 3, 0, 5, 1, 0, values, indices, indices, values, 3, 0, values, 3);
    mgpu_dcsrmv_batch_strided(trans, 3, 3, 5, 1, 0, values, 5, indices, indices, values, 3, 0,
                              values, 3, 0);
  }
  EXPECT_EQ(reported, "");
  EXPECT_THAT(driver.launched, ElementsAre());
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
  driver.largest_allocation = 0;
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

TEST_F(HostCall, AfterTheDriversShutdownOnlyHostArraysAreComputedOn) {
  void *gone = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fail("cuPointerGetAttributes", mgpu::cuda::deinitialized);
  multiply();
  EXPECT_EQ(c, 6);
  mgpu_set_failure_handler(nullptr);
  testing::internal::CaptureStderr();
  cblas_dscal(1, 2, static_cast<double *>(gone), 1);
  dscal_(static_cast<int *>(gone), &a, &c, &pivot);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::ContainsRegex("cblas_dscal: the program is exiting.*DSCAL: the program is"));
}

#if HAS_NVIDIA_IMAGES

class LargeSolve : public HostCall {
protected:
  int solve() { return LAPACKE_dgesv(102, 3000, 1, &a, 3000, &pivot, &b, 3000); }
};

TEST_F(LargeSolve, LoadsItsLastKernelBeforeItLaunchesItsFirst) {
  fail("cuKernelGetFunction", 2);
  driver.calls_before_failure = 3;
  EXPECT_EQ(solve(), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("loading the GPU code failed: out of memory"));
  EXPECT_THAT(driver.launched, ElementsAre());
}

TEST_F(LargeSolve, TakesAllItsWorkspaceBeforeItLaunches) {
  driver.largest_allocation = 0;
  fail("cuMemAllocFromPoolAsync", 2);
  driver.calls_before_failure = 1; // which is for the info
  EXPECT_EQ(solve(), MGPU_FAILURE);
  EXPECT_THAT(driver.launched, ElementsAre());
  driver.calls_before_failure = 2;
  EXPECT_EQ(solve(), 0);
}

class SmallBatch : public HostCall {
protected:
  // Returns what it prints.
  std::string multiply_with_table(const char *text) {
    const std::string path = testing::TempDir() + "table-" + std::to_string(getpid());
    std::ofstream(path) << text;
    setenv("MGPU_TUNING", path.c_str(), 1);
    put_all_in(Memory::device);
    testing::internal::CaptureStderr();
    for (int turn = 0; turn < 2; ++turn)
      cblas_dgemm_batch_strided(102, 111, 111, 8, 8, 8, 1, &a, 8, 0, &b, 8, 0, 0, &c, 8, 64, 9);
    unlink(path.c_str());
    return testing::internal::GetCapturedStderr();
  }
};

// Users have stored tables of this format, so it must always open.
TEST_F(SmallBatch, FollowsATableOfFormat1) {
  EXPECT_EQ(multiply_with_table("mgpu-tuning 1\ngpu sm_90 with 1 processors # Stand-in\n"
                                "s small_tile_speed 60\nd split_depth 256\nc panel_cache 64\n"
                                "d gemm_thread_order 4\nz gemm_wave_order 48\n"
                                "z batch_thread_order 1\nz batch_wave_order 96\nend\n"),
            "");
  EXPECT_THAT(driver.launched, testing::Each("mgpu_dgemm_batch_short_waves"));
  EXPECT_EQ(driver.launched.size(), 2);
}

TEST_F(SmallBatch, UsesNoneOfADamagedTableAndSaysSoOnce) {
  EXPECT_THAT(
      multiply_with_table("mgpu-tuning 1\ngpu sm_90 with 1 processors\nd gemm_thread_order 4\n"),
      testing::MatchesRegex("mgpu: the tuning table [^\n]* is cut short[^\n]*\n"));
  EXPECT_THAT(driver.launched, ElementsAre("mgpu_dgemm_batch_pieces", "mgpu_dgemm_batch_pieces"));
}

TEST_F(HostCall, AStreamCallDoesNotWaitForListsAndInfosOnTheGpu) {
  static const int one = 1, nine = 9;
  const std::vector<double *> matrices(9);
  const std::vector<int *> pivots(9);
  std::vector<int> infos(9);
  for (const void *array :
       std::initializer_list<const void *>{matrices.data(), pivots.data(), infos.data()})
    driver.locations[array] = {Memory::device};
  EXPECT_EQ(mgpu_stream_dgetrf_batch(nullptr, 102, &one, &one, matrices.data(), &one, pivots.data(),
                                     1, &nine, infos.data()),
            0);
  EXPECT_EQ(driver.synchronisations, 0);
  EXPECT_THAT(driver.launched, testing::Contains(HasSubstr("mgpu_dgetrf_batch")));
}

TEST_F(HostCall, DeviceArraysGoToTheGpuAndOnlyAStreamCallDoesNotWait) {
  put_all_in(Memory::device);
  EXPECT_EQ(multiply_on(nullptr), 0);
  EXPECT_EQ(driver.synchronisations, 0);
  multiply();
  EXPECT_EQ(driver.synchronisations, 1);
  // A product with one column is a gemv.
  EXPECT_THAT(driver.launched, ElementsAre(HasSubstr("mgpu_dgemv"), HasSubstr("mgpu_dgemv")));
  EXPECT_EQ(c, 0);
}

TEST_F(HostCall, AFailedLaunchIsReported) {
  fail("cuLaunchKernelEx", 719);
  EXPECT_EQ(multiply_on(nullptr), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("launching a kernel failed: unspecified launch failure"));
}

TEST_F(HostCall, AKernelThatFailsLaterIsReported) {
  for (const char *function : {"cuStreamQuery", "cuStreamSynchronize"}) {
    reported.clear();
    fail(function, 719);
    EXPECT_EQ(factor(), MGPU_FAILURE);
    EXPECT_THAT(reported, HasSubstr("running on the GPU failed"));
    driver.busy_answers = std::numeric_limits<int>::max();
  }
}

TEST_F(HostCall, AGpuWithNoCubinGetsTheWholePtx) {
  put_all_in(Memory::device);
  driver.major = 7;
  EXPECT_EQ(multiply_on(nullptr), 0);
  EXPECT_THAT(driver.loaded_text, HasSubstr(".entry " + driver.launched.at(0)));
  EXPECT_THAT(driver.loaded_text, testing::EndsWith("}\n"));
}

TEST_F(HostCall, AHopperWithLittleDoublePrecisionGetsThePtx) {
  put_all_in(Memory::device);
  driver.name = "NVIDIA H20";
  EXPECT_EQ(multiply_on(nullptr), 0);
  EXPECT_THAT(driver.loaded_text, HasSubstr(".entry"));
}

TEST_F(HostCall, AnH200GetsItsCubin) {
  put_all_in(Memory::device);
  driver.name = "NVIDIA H200";
  EXPECT_EQ(multiply_on(nullptr), 0);
  EXPECT_THAT(driver.loaded_text, testing::StartsWith("\177ELF"));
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

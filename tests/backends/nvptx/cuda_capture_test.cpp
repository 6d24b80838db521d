// Calls while a stream is captured. The fixture checks that none invalidates the capture.
#include "tests/backends/nvptx/cuda_fixture.hpp"

namespace {

class InCapture : public HostCall {
protected:
  InCapture() {
    driver.captured_stream = stream;
    put_all_in(mgpu::Memory::device);
    driver.locations[info.get()] = {mgpu::Memory::device};
  }
  ~InCapture() override {
    for (const auto &[resource, destroy] : driver.user_objects)
      destroy(resource);
  }

  int solve_on(void *queue, int *to, int lda = 1) {
    return mgpu_stream_dgesv(queue, 102, 1, 1, &a, lda, &pivot, &b, 1, to);
  }
  void expect_refusal(int status, const char *cause) {
    EXPECT_EQ(status, MGPU_FAILURE);
    EXPECT_THAT(std::exchange(reported, ""),
                testing::AllOf(testing::HasSubstr("being captured"), testing::HasSubstr(cause)));
    EXPECT_THAT(driver.launched, testing::IsEmpty());
  }

  void *stream = &driver;
  std::unique_ptr<int> info = std::make_unique<int>(7);
};

TEST_F(InCapture, AFirstCallIsCaptured) {
  EXPECT_EQ(solve_on(stream, info.get()), 0) << reported;
  EXPECT_THAT(driver.launched, testing::Contains(testing::StartsWith("mgpu_dgetrf")));
}

TEST_F(InCapture, AFirstCallOnAnotherStreamMayWait) {
  int on_host = 7;
  EXPECT_EQ(solve_on(&a, &on_host), 0) << reported;
  EXPECT_EQ(on_host, 0);
  EXPECT_EQ(factor(), 0) << reported;
}

TEST_F(InCapture, TheDefaultStreamIsRefusedBesideABlockingOne) {
  driver.captured_stream_blocks = true;
  EXPECT_EQ(factor(), MGPU_FAILURE);
  EXPECT_THAT(reported, testing::HasSubstr("CUDA error 906"));
}

TEST_F(InCapture, VendorRoutinesThatWouldWaitAreLeftToTheNativeKernels) {
  setenv("MGPU_BACKEND", "vendor", 1);
  EXPECT_EQ(solve_on(stream, info.get()), 0) << reported;
  EXPECT_THAT(driver.launched, testing::Contains(testing::StartsWith("mgpu_dgetrf")));
}

TEST_F(InCapture, TheReferenceBackendDoesNotWaitToCheckIndices) {
  setenv("MGPU_BACKEND", "reference", 1);
  EXPECT_EQ(mgpu_stream_dcsrmv(stream, 111, 1, 1, 1, 1, 0, &a, info.get(), info.get(), &b, 0, &c),
            0)
      << reported;
  EXPECT_THAT(driver.launched, testing::ElementsAre(testing::StartsWith("mgpu_dspmm")));
}

TEST_F(InCapture, WhatNeedsAWaitIsRefusedAndNamed) {
  int on_host = 0;
  expect_refusal(solve_on(stream, &on_host), "write info or the result");
  const std::vector<double> alpha(2);
  driver.locations[alpha.data()] = {mgpu::Memory::device};
  expect_refusal(mgpu_stream_zscal(stream, 1, alpha.data(), &a, 1), "read a scalar");
  put_all_in(mgpu::Memory::pageable);
  expect_refusal(multiply_on(stream), "compute on the CPU");
  EXPECT_EQ(c, 0);
}

TEST_F(InCapture, TheStatusOfABadArgumentGoesIntoTheGraph) {
  EXPECT_EQ(solve_on(stream, info.get(), 0), -5);
  ASSERT_EQ(driver.captured_copies.size(), 1U);
  EXPECT_EQ(*static_cast<const int *>(driver.captured_copies[0].from), -5);
  EXPECT_EQ(reported, "");
}

TEST_F(InCapture, TheGraphOwnsACopyOfAListInHostMemory) {
  const int one = 1;
  double *matrices[] = {&a};
  int *pivots[] = {&pivot};
  EXPECT_EQ(mgpu_stream_dgetrf_batch(stream, 102, &one, &one, matrices, &one, pivots, 1, &one,
                                     info.get()),
            0)
      << reported;
  matrices[0] = nullptr;
  ASSERT_EQ(driver.captured_copies.size(), 2U);
  EXPECT_EQ(*static_cast<double *const *>(driver.captured_copies[0].from), &a);
  EXPECT_EQ(driver.user_objects.at(0).first, driver.captured_copies[0].from);
}

} // namespace

// What a blocking call costs besides its kernels, against the stand-in driver.
#include "tests/backends/nvptx/cuda_fixture.hpp"

#include <climits>

namespace {

class BlockingCall : public HostCall {
protected:
  BlockingCall() {
    put_all_in(mgpu::Memory::device);
    driver.processors = 8;
  }

  // For several blocks in one launch, which need zeroed workspace to meet.
  double dot() { return cblas_ddot(1 << 16, &a, 1, &b, 1); }
};

TEST_F(BlockingCall, PollsThroughShortWorkAndSleepsThroughLongWork) {
  driver.busy_answers = 1;
  multiply();
  EXPECT_EQ(driver.synchronisations, 1);
  driver.busy_answers = 0;
  driver.sleeps = 0;
  multiply();
  EXPECT_EQ(driver.sleeps, 0);
  driver.busy_answers = INT_MAX;
  multiply();
  EXPECT_EQ(driver.sleeps, 1);
}

TEST_F(BlockingCall, ADotProductNeedsNoAllocationOrCopyAndSeldomAMemset) {
  constexpr int calls = 300;
  fail("cuMemAllocFromPoolAsync", 2);
  for (int call = 0; call < calls; ++call)
    dot();
  EXPECT_EQ(reported, "");
  EXPECT_EQ(driver.launched.size(), calls);
  EXPECT_EQ(driver.synchronisations, calls);
  EXPECT_EQ(driver.copies, 0);
  EXPECT_EQ(driver.lasting_memory.size(), 1);
  EXPECT_THAT(driver.memsets, testing::AllOf(testing::Gt(1), testing::Lt(calls / 50)));
}

TEST_F(BlockingCall, ScratchIsClearedBeforeItGoesRoundAgain) {
  factor();
  const auto [memory, bytes] = *driver.lasting_memory.begin();
  std::fill_n(memory, bytes, 1);
  ASSERT_NE(factor(), 0);
  while (driver.memsets == 1 && driver.launched.size() < bytes)
    factor();
  EXPECT_EQ(factor(), 0);
}

TEST_F(BlockingCall, UsesNoMemoryFromBeforeAReset) {
  dot();
  ++driver.context_id;
  dot();
  EXPECT_EQ(driver.lasting_memory.size(), 2);
}

TEST_F(BlockingCall, AStreamKeepsItsScratchAndALaterStreamWithItsHandleGetsAnother) {
  const auto dots = [&] {
    for (int call = 0; call < 3; ++call)
      EXPECT_EQ(mgpu_stream_ddot(nullptr, 1 << 16, &a, 1, &b, 1, &c), 0);
  };
  dots();
  EXPECT_EQ(driver.scratches_of_streams, 1);
  EXPECT_EQ(driver.memsets, 1);
  for (driver.streams_destroyed = 1; driver.streams_destroyed < 20; ++driver.streams_destroyed)
    dots();
  EXPECT_EQ(driver.scratches_of_streams, 16);
  EXPECT_EQ(driver.synchronisations, 0);
}

} // namespace

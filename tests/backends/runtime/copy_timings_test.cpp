// The choice between CPU and GPU, on made-up machines.
#include "frontends/host/copy/timings.hpp"

#include <gtest/gtest.h>

namespace {

constexpr mgpu::CallSize size{1e11, 1e9};

// The time of so many calls of one size, as a share of the time on the faster side alone.
double regret(int calls, double on_cpu, double on_gpu, double copying, mgpu::Timings &timings) {
  double total = 0;
  for (int call = 0; call < calls; ++call) {
    const bool uses_gpu = timings.prefers_gpu(size, copying);
    if (uses_gpu)
      timings.note_gpu(size, on_gpu, copying, false);
    else
      timings.note_cpu(size, on_cpu);
    total += uses_gpu ? on_gpu : on_cpu;
  }
  return total / (calls * std::min(on_cpu, on_gpu));
}

TEST(Timings, SettleOnTheFasterSide) {
  const double on_fast_cpu = mgpu::Timings{}.cpu_seconds(size);
  for (const double on_cpu : {0.6 * on_fast_cpu, 2 * on_fast_cpu, 50 * on_fast_cpu})
    for (const double ratio : {0.1, 0.5, 0.95, 1.2, 2.0, 10.0}) {
      mgpu::Timings timings{};
      const double on_gpu = ratio * on_cpu, copying = std::min(on_cpu, on_gpu) / 2;
      regret(4, on_cpu, on_gpu, copying, timings);
      EXPECT_LT(regret(1000, on_cpu, on_gpu, copying, timings), 1.08)
          << on_cpu << " s on the CPU, and " << on_gpu << " s on the GPU";
    }
}

TEST(Timings, NeverTryAGpuWhoseCopiesAloneTakeTooLong) {
  mgpu::Timings timings{};
  EXPECT_EQ(regret(1000, 4, 20, 10, timings), 1);
}

TEST(Timings, ShrinkingCallsSeldomTimeASlowCpu) {
  mgpu::Timings timings{};
  const double fast_pace = timings.cpu_seconds(size) / size.work;
  int on_cpu = 0;
  for (mgpu::CallSize call = size; call.work > size.work / 100; call.work *= 0.8, call.bytes *= 0.8)
    if (const double on_gpu = fast_pace * call.work; timings.prefers_gpu(call, on_gpu)) {
      timings.note_gpu(call, on_gpu, on_gpu, false);
    } else {
      timings.note_cpu(call, 50 * on_gpu);
      ++on_cpu;
    }
  EXPECT_LE(on_cpu, 4); // of 21
}

TEST(Timings, ShortCallsStartARuntimeOnlyInALongProgram) {
  mgpu::Timings timings{};
  for (int call = 0; call < 200; ++call)
    timings.note_cpu(size, 0.005);
  EXPECT_FALSE(timings.is_worth_starting(size, false));
  EXPECT_TRUE(timings.is_worth_starting(size, true));
  for (int call = 0; call < 1000; ++call)
    timings.note_cpu(size, 0.005);
  EXPECT_TRUE(timings.is_worth_starting(size, false));
}

TEST(Timings, AFewUnluckyShortCallsDoNotHandTheirClassToTheGpu) {
  for (const int unlucky : {1, 2, 3}) {
    mgpu::Timings timings{};
    for (int call = 0; call < unlucky; ++call)
      timings.note_cpu(size, 2e-3);
    regret(8, 2e-4, 5e-4, 2e-4, timings);
    EXPECT_LT(regret(100, 2e-4, 5e-4, 2e-4, timings), 1.05) << unlucky;
  }
}

TEST(Timings, FollowAGpuThatGetsBusyAndFreeAgain) {
  mgpu::Timings timings{};
  regret(10, 4, 1, 0.5, timings);
  regret(10, 4, 12, 0.5, timings);
  EXPECT_LT(regret(100, 4, 12, 0.5, timings), 1.05);
  regret(500, 4, 1, 0.5, timings);
  EXPECT_LT(regret(100, 4, 1, 0.5, timings), 1.05);
}

} // namespace

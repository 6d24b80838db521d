// MGPU_HOST_CALLS=copy and the waits of blocking calls, on ROCm.
#include "tests/backends/amdgpu/fixture.hpp"

namespace stand_in {
namespace {

class HipCopy : public OnRocm {
protected:
  HipCopy() {
    state.started = false;
    setenv("MGPU_HOST_CALLS", "copy-all", 1);
  }
};

TEST_P(HipCopy, StartsTheRuntimeAndTakesTheGpuOfItsRank) {
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "3", 1);
  multiply();
  ASSERT_THAT(state.launches, testing::ElementsAre(kernel_is("mgpu_dgemv")));
  EXPECT_EQ(state.launches[0].gpu, 1);
}

TEST_P(HipCopy, PassesOverAGpuThatHipDoesNotSee) {
  state.gpus[0].hip_ordinal = -1;
  multiply();
  ASSERT_EQ(state.launches.size(), 1);
  EXPECT_EQ(state.launches[0].gpu, 1);
}

// The stand-ins' kernels do nothing, so the array comes back as it went.
TEST_P(HipCopy, ALargeArrayMakesTheRoundTripOrElseTheCpuComputes) {
  std::vector<double> x(3 << 20);
  for (size_t i = 0; i < x.size(); ++i)
    x[i] = double(i);
  const std::vector<double> before = x;
  cblas_dscal(int(x.size()), 2, x.data(), 1);
  EXPECT_THAT(state.launches, testing::ElementsAre(testing::Field(&Launch::gpu, 0)));
  EXPECT_TRUE(x == before);
  state.failing_function = "hipModuleLaunchKernel";
  cblas_dscal(int(x.size()), 2, x.data(), 1);
  EXPECT_EQ(x.back(), 2 * before.back());
  EXPECT_EQ(reported, "");
}

TEST_P(HipCopy, WithoutAGpuTheCpuComputes) {
  state.gpus.clear();
  EXPECT_FALSE(multiplies_on_gpu());
}

MGPU_TEST_ON_EACH_ROCM(HipCopy);

using HipWait = OnRocm;

TEST_P(HipWait, SleepsOnlyThroughLongWork) {
  put_all(Source::openmp);
  multiply();
  EXPECT_EQ(state.synchronised.size(), 1);
  EXPECT_EQ(state.sleeps, 0);
  state.is_busy = true;
  multiply();
  EXPECT_EQ(state.sleeps, 1);
}

TEST_P(HipWait, DotProductsShareOneAllocationAndOneMemset) {
  put_all(Source::openmp);
  for (int call = 0; call < 20; ++call)
    cblas_ddot(20000, a.data(), 1, b.data(), 1);
  EXPECT_EQ(state.launches.size(), 20);
  EXPECT_EQ(state.mallocs, 1);
  EXPECT_EQ(state.cleared.size(), 1);
}

MGPU_TEST_ON_EACH_ROCM(HipWait);

} // namespace
} // namespace stand_in

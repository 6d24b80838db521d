// Which GPU a host call goes to, how it is launched, and what it says when that fails.
#include "tests/backends/amdgpu/fixture.hpp"

namespace stand_in {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class HipLaunch : public OnRocm {};

bool hip_is_loaded(int version) {
  return dlopen(("libamdhip64.so." + std::to_string(version)).c_str(), RTLD_NOW | RTLD_NOLOAD);
}

TEST_P(HipLaunch, HostArraysStartNoRuntime) {
  state.started = false;
  EXPECT_FALSE(multiplies_on_gpu());
  EXPECT_FALSE(state.started);
  state.started = true;
  EXPECT_FALSE(multiplies_on_gpu());
  EXPECT_FALSE(hip_is_loaded(GetParam()));
}

TEST_P(HipLaunch, HostArraysLeaveNoErrorInHip) {
  load_hip();
  EXPECT_FALSE(multiplies_on_gpu());
  EXPECT_EQ(state.last_error, 0);
  EXPECT_THAT(state.synchronised, IsEmpty());
}

TEST_P(HipLaunch, OpenMpsMemoryRunsOnItsOwnGpuWithThatGpusCode) {
  for (const int gpu : {0, 1, 0}) {
    put_all(Source::openmp, gpu);
    EXPECT_TRUE(multiplies_on_gpu());
    EXPECT_THAT(state.launches,
                ElementsAre(AllOf(kernel_is("mgpu_dgemv"), Field(&Launch::gpu, gpu))));
  }
  EXPECT_EQ(state.loaded_modules, 2);
  EXPECT_EQ(state.synchronised.size(), 3U);
}

TEST_P(HipLaunch, HipsKindsOfMemoryRunOnTheGpu) {
  load_hip();
  for (const Source source : {Source::hip_malloc, Source::hip_pool, Source::managed}) {
    put_all(source, 0);
    ASSERT_TRUE(multiplies_on_gpu());
    EXPECT_EQ(state.launches[0].gpu, source == Source::managed ? state.current_gpu() : 0);
  }
}

TEST_P(HipLaunch, EveryBuiltTargetGetsItsOwnCode) {
  state.gpus.clear();
  for (const char *target : {AMD_TARGETS}) {
    const auto member = generic_members.find(target);
    if (GetParam() == 5 && (member != generic_members.end() || strstr(target, "gfx125")))
      continue; // whose code objects have a later version
    state.gpus.push_back(
        {member == generic_members.end() ? target : member->second, int(state.gpus.size())});
  }
  for (int gpu = 0; gpu < int(state.gpus.size()); ++gpu) {
    put_all(Source::hip_malloc, gpu);
    EXPECT_TRUE(multiplies_on_gpu());
    EXPECT_EQ(factor(2), 0) << reported;
  }
}

TEST_P(HipLaunch, AStreamCallUsesTheStreamAndDoesNotWait) {
  put_all(Source::hip_malloc);
  void *stream = &state;
  state.gpu_of_stream[stream] = 0;
  const auto info = std::make_unique<int>(7);
  put({info.get()}, Source::openmp);
  EXPECT_EQ(mgpu_stream_dgetrf(stream, 102, 2, 1, a.data(), 2, pivots.data(), info.get()), 0);
  EXPECT_THAT(state.launches, testing::Each(Field(&Launch::stream, stream)));
  EXPECT_THAT(state.launches, Contains(kernel_is("mgpu_slacpy"))); // which delivers the info
  EXPECT_THAT(state.synchronised, IsEmpty());

  state.gpu_of_stream[stream] = 1;
  EXPECT_EQ(multiply_on(stream), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("the stream belongs to GPU 1, but the data is on GPU 0"));
}

TEST_P(HipLaunch, ScalarsAndInfoMayBeInOpenMpsMemory) {
  put_all(Source::openmp);
  const auto one = std::make_unique<int>(1), info = std::make_unique<int>(7);
  put({one.get(), info.get()}, Source::openmp);
  dgetrf_(one.get(), one.get(), a.data(), one.get(), pivots.data(), info.get());
  EXPECT_EQ(*info, 0);
  EXPECT_GE(state.synchronised.size(), 5U); // for each of them, and for the work
}

TEST_P(HipLaunch, BlocksThatWaitForEachOtherAreLaunchedCooperativelyOrAlone) {
  state.gpus[1].cooperative = false;
  for (const int gpu : {0, 1}) {
    put_all(Source::hip_malloc, gpu);
    state.launches.clear();
    ASSERT_EQ(factor(1000), 0);
    const bool together = gpu == 0 && GetParam() >= 6;
    EXPECT_EQ(state.launches[0].cooperative, together);
    EXPECT_EQ(state.launches[0].blocks, together ? 4U : 1U);
  }
}

TEST_P(HipLaunch, ArraysThatNoProcessorReachesAreNamed) {
  put({a.data(), b.data()}, Source::openmp, 1);
  multiply();
  EXPECT_THAT(reported, HasSubstr("a is in the memory of GPU 1 but c is in host memory"));
  put({c.data()}, Source::hip_malloc, 0);
  multiply();
  EXPECT_THAT(reported, HasSubstr("a is on GPU 1 but c is on GPU 0"));
  put({c.data()}, Source::registered);
  reported.clear();
  multiply();
  EXPECT_THAT(reported, HasSubstr("c is in host memory"));
  EXPECT_THAT(state.launches, IsEmpty());
}

TEST_P(HipLaunch, AListThatMixesTwoGpusOrTheTwoSidesIsNamed) {
  put_all(Source::hip_malloc);
  const int plain = 111, one = 1, two = 2;
  const double alpha = 1, *inputs[] = {a.data(), b.data()};
  double *outputs[] = {c.data(), &c[1]};
  const auto multiply_both = [&] {
    cblas_dgemm_batch(102, &plain, &plain, &one, &one, &one, &alpha, inputs, &one, inputs, &one,
                      &alpha, outputs, &one, 1, &two);
  };
  multiply_both();
  EXPECT_THAT(reported, HasSubstr("a is in the memory of GPU 0 but c is in host memory"));
  put({&c[1]}, Source::openmp, 1);
  multiply_both();
  EXPECT_THAT(reported, HasSubstr("a is on GPU 0 but c is on GPU 1 (a[0] and c[1]"));
  EXPECT_THAT(state.launches, IsEmpty());
}

TEST_P(HipLaunch, AGpuWithNoImageIsNamedWithTheChoices) {
  state.gpus[0].architecture = "gfx803";
  put_all(Source::hip_malloc);
  EXPECT_EQ(factor(1), MGPU_FAILURE);
  EXPECT_THAT(reported, AllOf(HasSubstr("no image for GPU 0 (gfx803)"), HasSubstr("gfx942")));
}

TEST_P(HipLaunch, AGpuThatHipDoesNotSeeIsNamed) {
  state.gpus[0].hip_ordinal = -1;
  put_all(Source::openmp);
  multiply();
  EXPECT_THAT(reported, HasSubstr("HIP does not see GPU 0 (0002:c1:03.0)"));
}

TEST_P(HipLaunch, AFailureThatCannotReachInfoStopsTheProgram) {
  state.gpus[0].hip_ordinal = -1;
  put_all(Source::openmp);
  const int one = 1;
  const auto info = std::make_unique<int>(0);
  put({info.get()}, Source::openmp);
  mgpu_set_failure_handler(nullptr);
  EXPECT_EXIT(dgetrf_(&one, &one, a.data(), &one, pivots.data(), info.get()),
              testing::ExitedWithCode(1), "writing info or the result: HIP does not see");
}

TEST_P(HipLaunch, EachFailureOfTheRuntimeIsReportedAndTheNextCallWorks) {
  put_all(Source::hip_malloc);
  const std::pair<const char *, const char *> failures[] = {
      {"hsa_amd_pointer_info", "asking where an argument lies failed"},
      {"hipMalloc", "allocating workspace failed"},
      {"hipModuleLoadData", "loading the GPU code failed"},
      {"hipModuleLaunchKernel", "launching a kernel failed: the stand-in's error (HIP error 719)"},
      {"hipStreamQuery", "running on the GPU failed"},
      {"hipStreamSynchronize", "running on the GPU failed"}};
  for (const auto &[function, message] : failures) {
    state.failing_function = function;
    state.is_busy = state.failing_function == "hipStreamSynchronize";
    reported.clear();
    EXPECT_EQ(factor(2), MGPU_FAILURE);
    EXPECT_THAT(reported, HasSubstr(message));
  }
  state.failing_function.clear();
  EXPECT_EQ(factor(2), 0);
  EXPECT_EQ(a[1], 2);
}

MGPU_TEST_ON_EACH_ROCM(HipLaunch);

class SharedMemory : public OnRocm {
protected:
  SharedMemory() { load_hip(); }

  static constexpr int small = 101, large = 102; // on either side of 2^20 multiply-adds
};

TEST_P(SharedMemory, AnApuTakesLargeCallsOnHostArrays) {
  state.xnack = state.integrated = true;
  EXPECT_FALSE(multiplies_on_gpu(small));
  EXPECT_THAT(state.synchronised, ElementsAre(nullptr)); // a kernel may still be writing them
  EXPECT_EQ(multiplies_on_gpu(large), GetParam() >= 6);
}

TEST_P(SharedMemory, ADiscreteGpuReachesHostArraysBesideItsOwn) {
  state.xnack = true;
  EXPECT_FALSE(multiplies_on_gpu(large));
  put({a.data()}, Source::hip_malloc);
  EXPECT_TRUE(multiplies_on_gpu());
}

TEST_P(SharedMemory, WithoutXnackHostArraysStayOnTheCpuWhateverTheWish) {
  state.integrated = true;
  setenv("MGPU_HOST_CALLS", "gpu", 1);
  EXPECT_FALSE(multiplies_on_gpu(large));
  put_all(Source::pinned);
  EXPECT_TRUE(multiplies_on_gpu());
}

TEST_P(SharedMemory, TheVariableSendsSmallCallsToTheGpu) {
  state.xnack = state.integrated = true;
  setenv("MGPU_HOST_CALLS", "gpu", 1);
  EXPECT_TRUE(multiplies_on_gpu());
}

TEST_P(SharedMemory, TheVariableKeepsCallsOnTheCpuWhereItCan) {
  state.xnack = state.integrated = true;
  setenv("MGPU_HOST_CALLS", "cpu", 1);
  EXPECT_FALSE(multiplies_on_gpu(large));
  put_all(Source::managed);
  EXPECT_FALSE(multiplies_on_gpu(large));
  put_all(Source::hip_malloc);
  EXPECT_TRUE(multiplies_on_gpu());
}

TEST_P(SharedMemory, TheCpuWaitsForCopiesIntoPinnedAndRegisteredMemory) {
  for (const Source source : {Source::pinned, Source::registered}) {
    put_all(source);
    state.synchronised.clear();
    EXPECT_FALSE(multiplies_on_gpu());
    EXPECT_THAT(state.synchronised, Not(IsEmpty()));
  }
}

MGPU_TEST_ON_EACH_ROCM(SharedMemory);

} // namespace
} // namespace stand_in

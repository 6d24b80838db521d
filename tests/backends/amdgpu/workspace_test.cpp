// Which calls may share a block of workspace, how much is kept, and what a captured graph gets.
#include "tests/backends/amdgpu/fixture.hpp"

#include <set>
#include <thread>

namespace stand_in {
namespace {

class WorkspaceCache : public OnRocm {
protected:
  static constexpr size_t mib = 1 << 20;

  WorkspaceCache() {
    put_all(Source::hip_malloc);
    put({info.get()}, Source::hip_malloc);
    for (void *stream : {first, second, per_thread})
      state.gpu_of_stream[stream] = 0;
  }

  int factor_on(void *stream, int rows) {
    return mgpu_stream_dgetrf(stream, 102, rows, 1, a.data(), rows, pivots.data(), info.get());
  }
  // Of a call that needs only a word for its info.
  void *workspace_on(void *stream) {
    EXPECT_EQ(factor_on(stream, 2), 0) << reported;
    return state.cleared.back();
  }
  // It takes 8 bytes for each row, and a header.
  int solve_with_workspace_of(size_t bytes) {
    return mgpu_stream_dcsrsv(first, MGPU_LOWER, 111, MGPU_UNIT, int(bytes / 8) - 256, 1, 0,
                              a.data(), pivots.data(), pivots.data(), b.data(), 1, info.get());
  }
  void capture(void *stream) {
    state.captured_stream = stream;
    ++state.capture_id;
  }

  void *first = &a, *second = &b, *per_thread = reinterpret_cast<void *>(2);
  std::unique_ptr<int> info = std::make_unique<int>(7);
};

TEST_P(WorkspaceCache, AnotherStreamGetsABlockOnlyOnceItsWorkIsDone) {
  state.stalled[first];
  state.stalled[second];
  void *block = workspace_on(first);
  EXPECT_EQ(workspace_on(first), block);
  EXPECT_NE(workspace_on(second), block);
  state.resume(first);
  EXPECT_EQ(workspace_on(nullptr), block);
  EXPECT_EQ(state.mallocs, 2);
  EXPECT_THAT(state.synchronised, testing::IsEmpty());
}

TEST_P(WorkspaceCache, EachThreadsDefaultStreamIsAnother) {
  state.stalled[per_thread];
  void *block = workspace_on(per_thread);
  std::jthread([&] { EXPECT_NE(workspace_on(per_thread), block); }).join();
  EXPECT_EQ(workspace_on(per_thread), block);
}

TEST_P(WorkspaceCache, ThreadsOnBusyStreamsKeepToTheirOwnBlocks) {
  const int gpu = state.current_gpu();
  put({a.data(), pivots.data(), info.get()}, Source::hip_malloc, gpu);
  char streams[8];
  for (char &stream : streams) {
    state.gpu_of_stream[&stream] = gpu;
    state.stalled[&stream];
  }
  workspace_on(streams);
  {
    std::vector<std::jthread> threads;
    for (char &stream : streams)
      threads.emplace_back([&] {
        for (int turn = 0; turn < 500; ++turn)
          EXPECT_EQ(factor_on(&stream, 2), 0);
      });
  }
  EXPECT_EQ(std::set(state.cleared.begin(), state.cleared.end()).size(), 8U);
}

TEST_P(WorkspaceCache, KeepsAtMost64MiB) {
  for (const size_t size : {1, 3, 9, 20, 40, 100, 2, 64, 20}) {
    EXPECT_EQ(solve_with_workspace_of(size * mib), 0) << reported;
    EXPECT_LE(state.allocated_bytes, 64 * mib);
  }
  const int mallocs = state.mallocs;
  EXPECT_EQ(solve_with_workspace_of(19 * mib), 0);
  EXPECT_EQ(state.mallocs, mallocs);
}

TEST_P(WorkspaceCache, GivesUpItsBlocksWhenTheGpuIsFull) {
  state.capacity = 40 * mib;
  EXPECT_EQ(solve_with_workspace_of(16 * mib), 0);
  EXPECT_EQ(solve_with_workspace_of(32 * mib), 0) << reported;
  EXPECT_EQ(state.last_error, 0);
  EXPECT_EQ(solve_with_workspace_of(64 * mib), MGPU_FAILURE);
  EXPECT_THAT(reported, testing::HasSubstr("allocating workspace failed"));
}

TEST_P(WorkspaceCache, AGraphSharesItsBlocksWithNoOtherWork) {
  capture(first);
  void *graphs = workspace_on(first), *live = workspace_on(second);
  EXPECT_EQ(workspace_on(first), graphs);
  EXPECT_NE(live, graphs);
  capture(first);
  EXPECT_THAT(workspace_on(first), testing::Not(testing::AnyOf(graphs, live)));
  capture(nullptr);
  EXPECT_EQ(workspace_on(first), live);
}

TEST_P(WorkspaceCache, AGraphsBlocksStayUntilItIsDestroyed) {
  capture(first);
  EXPECT_EQ(solve_with_workspace_of(100 * mib), 0) << reported;
  capture(nullptr);
  workspace_on(first);
  EXPECT_GE(state.allocated_bytes, 100 * mib);
  for (const auto &[resource, destroy] : state.user_objects)
    destroy(resource);
  workspace_on(first);
  EXPECT_EQ(state.allocated_bytes < mib, GetParam() >= 6); // ROCm 5 does not tell when
}

TEST_P(WorkspaceCache, ACaptureHasNoCooperativeLaunchAndNoVendorCall) {
  setenv("MGPU_BACKEND", "vendor", 1);
  capture(first);
  EXPECT_EQ(factor_on(first, 1000), 0) << reported;
  EXPECT_EQ(multiply_on(first), 0) << reported;
  EXPECT_THAT(state.launches, testing::Contains(kernel_is("mgpu_dgemv")));
  EXPECT_THAT(state.launches, testing::Each(testing::Field(&Launch::cooperative, false)));
  EXPECT_THAT(state.library_calls, testing::IsEmpty());
}

MGPU_TEST_ON_EACH_ROCM(WorkspaceCache);

} // namespace
} // namespace stand_in

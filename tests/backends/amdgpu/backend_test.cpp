// MGPU_BACKEND and MGPU_VERBOSE, for calls on an AMD GPU's memory.
#include "tests/backends/amdgpu/fixture.hpp"

#include <fstream>
#include <thread>

namespace stand_in {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Backends : public OnRocm {
protected:
  Backends() { put_all(Source::hip_malloc); }

  static std::string log_of(auto call) {
    testing::internal::CaptureStderr();
    call();
    return testing::internal::GetCapturedStderr();
  }
};

TEST_P(Backends, TheClosestEntryChoosesARoutinesBackend) {
  setenv("MGPU_BACKEND", " DGEMM = reference, gemm=native,vendor,", 1);
  multiply();
  mgpu_stream_sgemm(nullptr, 102, 111, 111, 1, 1, 1, 1, reinterpret_cast<float *>(a.data()), 1,
                    reinterpret_cast<float *>(b.data()), 1, 0, reinterpret_cast<float *>(c.data()),
                    1);
  EXPECT_THAT(state.launches,
              ElementsAre(kernel_is("mgpu_dgemm_reference"), kernel_is("mgpu_sgemv")));
  EXPECT_EQ(factor(2), 0);
  EXPECT_THAT(state.library_calls, ElementsAre("rocsolver_dgetrf"));
}

TEST_P(Backends, TheVendorMultipliesInEitherLayout) {
  setenv("MGPU_BACKEND", "vendor", 1);
  std::ranges::copy(std::vector{1, 2, 3, 4, 5, 6}, a.begin());
  std::ranges::copy(std::vector{1, 10, 100}, b.begin());
  cblas_dgemm(101, 111, 112, 2, 1, 3, 2, a.data(), 3, b.data(), 3, 0, c.data(), 1);
  EXPECT_THAT(std::vector(&c[0], &c[3]), ElementsAre(642, 1308, 0));
  cblas_dgemm(102, 111, 111, 2, 1, 3, 1, a.data(), 2, b.data(), 3, -1, c.data(), 2);
  EXPECT_THAT(std::vector(&c[0], &c[3]), ElementsAre(531 - 642, 642 - 1308, 0));
  EXPECT_THAT(state.launches, IsEmpty());
}

TEST_P(Backends, TheVendorSolvesAndLeavesBAloneWhenSingular) {
  setenv("MGPU_BACKEND", "vendor", 1);
  const auto solve = [&](const std::vector<int> &matrix) {
    std::ranges::copy(matrix, a.begin());
    std::ranges::copy(std::vector{7, 10}, b.begin());
    return LAPACKE_dgesv(102, 2, 1, a.data(), 2, pivots.data(), b.data(), 2);
  };
  EXPECT_EQ(solve({1, 2, 3, 4}), 0);
  EXPECT_THAT(std::vector(&b[0], &b[2]), ElementsAre(1, 2));
  EXPECT_EQ(solve({1, 1, 1, 1}), 2);
  EXPECT_THAT(std::vector(&b[0], &b[2]), ElementsAre(7, 10));
}

TEST_P(Backends, TheVendorTakesBatchesWithStridesOrLists) {
  setenv("MGPU_BACKEND", "vendor", 1);
  cblas_daxpy_batch_strided(2, 10, a.data(), 1, 0, c.data(), 1, 3, 2);
  EXPECT_THAT(std::vector(&c[0], &c[5]), ElementsAre(20, 20, 0, 20, 20));
  const double *const xs[] = {a.data(), b.data(), a.data()}, alpha = 1;
  double *const ys[] = {&c[4], &c[0], &c[1]};
  put({ys[0], ys[2]}, Source::hip_malloc);
  const int one = 1, three = 3;
  cblas_daxpy_batch(&one, &alpha, xs, &one, ys, &one, 1, &three);
  EXPECT_THAT(std::vector(&c[0], &c[5]), ElementsAre(23, 22, 0, 20, 22));
  EXPECT_THAT(state.library_calls,
              ElementsAre("rocblas_daxpy_strided_batched", "rocblas_daxpy_batched"));
}

TEST_P(Backends, AFunctionThatTheLibraryLacksIsLeftToTheNativeKernels) {
  setenv("MGPU_BACKEND", "vendor", 1);
  setenv("MGPU_VERBOSE", "1", 1);
  EXPECT_THAT(log_of([&] { cblas_dscal(2, 3, c.data(), 1); }),
              HasSubstr("native in place of vendor"));
  EXPECT_THAT(state.launches, ElementsAre(kernel_is("mgpu_dupdates")));
}

class TunedBackends : public Backends {
protected:
  TunedBackends() {
    std::ofstream(table_) << "mgpu-tuning 2\ngpu gfx942 with 8 processors\n"
                             "dgemm vendor 4 8\nsgemm vendor 1 99\ndgemm_batch vendor 1 99\nend\n";
    setenv("MGPU_TUNING", table_.c_str(), 1);
  }
  ~TunedBackends() override { std::remove(table_.c_str()); }

  bool is_by_vendor(int m, int n, int k) {
    state.library_calls.clear();
    cblas_dgemm(102, 111, 111, m, n, k, 1, a.data(), m, b.data(), k, 0, c.data(), m);
    EXPECT_EQ(reported, "");
    return !state.library_calls.empty();
  }

private:
  std::string table_ = testing::TempDir() + "mgpu-table-" + std::to_string(getpid());
};

TEST_P(TunedBackends, ATableChoosesTheVendorWhereARangeHasAllSizes) {
  EXPECT_TRUE(is_by_vendor(4, 8, 6));
  EXPECT_FALSE(is_by_vendor(3, 8, 6));
  EXPECT_FALSE(is_by_vendor(4, 8, 9));
}

TEST_P(TunedBackends, TheVariableOverridesTheTable) {
  setenv("MGPU_BACKEND", "gemm=native", 1);
  EXPECT_FALSE(is_by_vendor(4, 8, 6));
}

MGPU_TEST_ON_EACH_ROCM(TunedBackends);

TEST_P(Backends, TheVendorMultipliesASparseMatrix) {
  setenv("MGPU_BACKEND", "vendor", 1);
  const std::vector row_starts{1, 3}, columns{3, 1};
  put({row_starts.data(), columns.data()}, Source::hip_malloc);
  a[1] = 5;
  mgpu_dcsrmv(112, 1, 3, 2, 10, 1, a.data(), row_starts.data(), columns.data(), b.data(), 0,
              c.data());
  EXPECT_THAT(std::vector(&c[0], &c[3]), ElementsAre(150, 0, 60));
  EXPECT_THAT(state.library_calls, ElementsAre("rocsparse_dcsrmv"));
}

TEST_P(Backends, EachGpuHasItsHandleAndAnotherStreamWaitsForIt) {
  setenv("MGPU_BACKEND", "vendor", 1);
  multiply();
  put_all(Source::hip_malloc, 1);
  multiply();
  state.gpu_of_stream[&state] = state.gpu_of_stream[&a] = 1;
  state.stalled[&state];
  EXPECT_EQ(multiply_on(&state), 0);
  EXPECT_EQ(multiply_on(&state), 0);
  std::jthread other([&] { EXPECT_EQ(multiply_on(&a), 0); });
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(state.library_calls.size(), 4U);
  state.resume(&state);
  other.join();
  EXPECT_EQ(state.library_calls.size(), 5U);
}

TEST_P(Backends, TheVendorsFailureIsReported) {
  setenv("MGPU_BACKEND", "vendor", 1);
  state.failing_function = "rocblas_dgemm";
  EXPECT_EQ(multiply_on(nullptr), MGPU_FAILURE);
  EXPECT_THAT(reported, HasSubstr("rocblas_dgemm failed with status 6"));
}

TEST_P(Backends, AGpuCallNeedsNoCpuLapack) {
  setenv("MGPU_HOST_BLAS", NETLIB_BLAS, 1);
  EXPECT_EQ(factor(2), 0) << reported;
}

TEST_P(Backends, TheLogNamesSizesGpuBackendAndTime) {
  setenv("MGPU_BACKEND", "gemm=vendor", 1);
  setenv("MGPU_VERBOSE", "1", 1);
  EXPECT_THAT(log_of([&] { multiply(3); }),
              ContainsRegex(R"(^mgpu: cblas_dgemm m=3 n=3 k=3 .*: GPU 0 \(gfx942\), )"
                            R"(vendor \(rocBLAS\), [0-9.]+ ms)"));
  EXPECT_THAT(log_of([&] { factor(2); }), HasSubstr("m=2 n=1 lda=2: GPU 0 (gfx942), native, "));
  EXPECT_THAT(log_of([&] { multiply_on(nullptr); }), HasSubstr("queued in"));
}

MGPU_TEST_ON_EACH_ROCM(Backends);

} // namespace
} // namespace stand_in

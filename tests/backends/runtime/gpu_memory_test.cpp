// Host calls on a real GPU, from a program without OpenMP: kinds of memory, streams, large sizes.
#include "invoke.hpp"
#include "tests/backends/runtime/real_gpu.hpp"
#include "tests/support/fixture.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

namespace mgpu::test {
namespace {

class OnGpu : public RealGpu {
protected:
  // Compares C x with A (B x), since Netlib would take minutes over the product itself.
  template <class T> void check_large_product(Transpose transa, Transpose transb, int n) {
    std::uniform_real_distribution<double> uniform(-1, 1);
    const auto element = [&](int, int) { return number<T>(uniform(random), uniform(random)); };
    const auto filled = [&](int cols) {
      return Dense<T>(Layout::col_major, n, cols).fill(element);
    };
    const Dense<T> a = filled(n), b = filled(n), x = filled(1);
    Dense<T> c(Layout::col_major, n, n);
    T *product = on_device(c.data);
    invoke<Name::c>(GemmCall<T>{Layout::col_major, transa, transb, n, n, n, T(1), on_device(a.data),
                                n, on_device(b.data), n, T(0), product, n});
    c.data = fetch(product, c.data.size());
    const auto times = [&](Transpose op, const Dense<T> &matrix, const Dense<T> &vector) {
      Dense<T> result = vector;
      const T one(1), zero(0);
      const char option = letter_of(op);
      const int step = 1;
      netlib<T>("", "gemv_", &option, &n, &n, &one, matrix.data.data(), &n, vector.data.data(),
                &step, &zero, result.data.data(), &step, size_t(1));
      return result;
    };
    EXPECT_TRUE(close(times(Transpose::none, c, x), times(transa, a, times(transb, b, x)),
                      4 * n * std::sqrt(n) * epsilon<T>))
        << precision_letter<T> << ", order " << n;
  }

  std::mt19937 random{1};
  const std::vector<double> matrix{1, 2, 3, 4}, factors{2, 0.5, 4, 1};
};

TEST_P(OnGpu, LargeTilesAreRightForEveryOption) {
  for (const Transpose transa : {Transpose::none, Transpose::conjugate})
    for (const Transpose transb : {Transpose::none, Transpose::plain}) {
      const int n = transa == Transpose::none ? 2040 : 2037;
      check_large_product<float>(transa, transb, n);
      check_large_product<double>(transa, transb, n);
      check_large_product<Complex<float>>(transa, transb, n);
      check_large_product<Complex<double>>(transa, transb, n);
    }
}

TEST_P(OnGpu, ScalarsAndInfoMayBeOnTheDevice) {
  double *a = on_device(matrix), *c = on_device(matrix);
  const int *two = on_device<int>({2});
  const double *scalars = on_device<double>({10, 0});
  const char *plain = on_device<char>({'N'});
  dgemm_(plain, "N", two, two, two, scalars, a, two, a, two, scalars + 1, c, two);
  EXPECT_EQ(fetch(c, 4), (std::vector<double>{70, 100, 150, 220}));
  int *info = on_device<int>({7});
  dgetrf_(two, two, on_device<double>({1, 1, 1, 1}), two, on_device<int>({0, 0}), info);
  EXPECT_EQ(fetch(info, 1)[0], 2);
}

TEST_P(OnGpu, ManagedMemoryIsReadyOnReturn) {
  void *&memory = allocations.emplace_back();
  ASSERT_EQ(runtime.call("cuMemAllocManaged", "hipMallocManaged", &memory, size_t(64), 1), 0);
  auto *a = static_cast<double *>(memory);
  int host_pivots[2];
  for (int *pivots : {reinterpret_cast<int *>(a + 4), host_pivots}) {
    std::ranges::copy(matrix, a);
    EXPECT_EQ(LAPACKE_dgetrf(MGPU_COL_MAJOR, 2, 2, a, 2, pivots), 0);
    EXPECT_EQ(std::vector(a, a + 4), factors);
  }
}

TEST_P(OnGpu, AStreamCallReturnsBeforeItsTurnComes) {
  if (getenv("MGPU_BACKEND"))
    GTEST_SKIP() << "the vendor's LU waits";
  double *a = on_device(matrix);
  int *pivots = on_device<int>({0, 0}), *info = on_device<int>({7});
  void *stream = nullptr;
  ASSERT_EQ(
      runtime.call("cuStreamCreate", "hipStreamCreateWithFlags", &stream, 1 /* non-blocking */), 0);
  // The first call loads code, which may wait for the GPU.
  ASSERT_EQ(mgpu_stream_dgetrf(nullptr, MGPU_COL_MAJOR, 2, 2, on_device(matrix), 2, pivots,
                               on_device<int>({7})),
            0);
  ASSERT_EQ(runtime.synchronize(), 0);
  std::atomic<bool> released = false;
  const auto hold = [](void *flag) { static_cast<std::atomic<bool> *>(flag)->wait(false); };
  ASSERT_EQ(runtime.call("cuLaunchHostFunc", "hipLaunchHostFunc", stream, +hold, &released), 0);
  EXPECT_EQ(mgpu_stream_dgetrf(stream, MGPU_COL_MAJOR, 2, 2, a, 2, pivots, info), 0);
  EXPECT_NE(runtime.call("cuStreamQuery", "hipStreamQuery", stream), 0);
  released = true;
  released.notify_one();
  ASSERT_EQ(runtime.call("cuStreamSynchronize", "hipStreamSynchronize", stream), 0);
  EXPECT_EQ(fetch(a, 4), factors);
  EXPECT_EQ(fetch(info, 1)[0], 0);
}

TEST_P(OnGpu, AThreadWithoutAContextCanCallAndStillHasNone) {
  double *a = on_device(matrix);
  int *pivots = on_device<int>({0, 0});
  std::jthread([&] {
    EXPECT_EQ(LAPACKE_dgetrf(MGPU_COL_MAJOR, 2, 2, a, 2, pivots), 0);
    void *current = nullptr;
    runtime.call("cuCtxGetCurrent", "no counterpart", &current);
    EXPECT_EQ(current, nullptr);
  }).join();
  EXPECT_EQ(fetch(a, 4), factors);
}

TEST_P(OnGpu, HostPivotsBesideADeviceMatrixAreRefused) {
  if (const char *xnack = getenv("HSA_XNACK"); xnack && *xnack == '1')
    GTEST_SKIP() << "the GPU reaches host memory";
  double *a = on_device(matrix);
  int pivots[2];
  EXPECT_EQ(LAPACKE_dgetrf(MGPU_COL_MAJOR, 2, 2, a, 2, pivots), MGPU_FAILURE);
  EXPECT_EQ(fetch(a, 4), matrix);
}

TEST_P(OnGpu, WorkspaceAndAScalarOutputMayLieOnTheHost) {
  const int two = 2, lwork = 16;
  const double unused = 0, norm = 3;
  double work[lwork], *w = on_device<double>({0, 0}), *z = allocate<double>(4), rcond = 0;
  int iwork[10], found = 0, info = -1;
  dsyev_("V", "L", &two, on_device<double>({2, 1, 1, 2}), &two, w, work, &lwork, &info);
  EXPECT_EQ(info, 0);
  EXPECT_THAT(fetch(w, 2), testing::Pointwise(testing::DoubleNear(1e-14), {1.0, 3.0}));
  dsyevx_("V", "I", "L", &two, on_device<double>({4, 1, 1, 4}), &two, &unused, &unused, &two, &two,
          &unused, &found, w, z, &two, work, &lwork, iwork, allocate<int>(2), &info);
  EXPECT_EQ(found, 1);
  EXPECT_NEAR(fetch(w, 1)[0], 5, 1e-14);
  dgecon_("1", &two, on_device<double>({3, 0, 0, 1}), &two, &norm, &rcond, work, iwork, &info);
  EXPECT_NEAR(rcond, 1.0 / 3, 1e-15);
}

TEST_P(OnGpu, OneArrayOfALongListOnTheOtherSideIsRefused) {
  if (const char *xnack = getenv("HSA_XNACK"); xnack && *xnack == '1')
    GTEST_SKIP() << "the GPU reaches host memory";
  const int count = 100000, one = 1;
  const std::vector<double> twos(count, 2);
  std::vector<double> on_host = twos;
  std::vector<int> host_pivots(count), infos(count);
  double *sides[] = {on_host.data(), on_device(twos)};
  int *pivot_sides[] = {host_pivots.data(), on_device(host_pivots)};
  for (const int side : {0, 1})
    for (const int stray : {0, 1, count / 2, count - 1}) {
      std::vector<double *> matrices(count);
      std::vector<int *> pivots(count);
      for (int i = 0; i < count; ++i) {
        matrices[i] = sides[i == stray ? 1 - side : side] + i;
        pivots[i] = pivot_sides[side] + i;
      }
      EXPECT_EQ(LAPACKE_dgetrf_batch(MGPU_COL_MAJOR, &one, &one, matrices.data(), &one,
                                     pivots.data(), 1, &count, infos.data()),
                MGPU_FAILURE);
    }
  EXPECT_THAT(host_pivots, testing::Each(0));
  EXPECT_THAT(fetch(pivot_sides[1], count), testing::Each(0));
}

MGPU_TEST_WITH_EACH_RUNTIME(OnGpu);

} // namespace
} // namespace mgpu::test

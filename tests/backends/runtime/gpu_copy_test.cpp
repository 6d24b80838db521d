// Copied calls on a real GPU that are large enough for slices and for several threads' copies. On
// the host, the mgpu_team_ names run the built-in kernels, and are never copied.
#include "frontends/host/copy/start.hpp"

#include <gmock/gmock.h>
#include <mgpu.h>
#include <mgpu_standard.h>

#include <sys/wait.h>

#include <cmath>
#include <numeric>
#include <random>
#include <thread>

namespace {

constexpr int narrow = 70, wide = 6300, by_rows = 101, by_columns = 102, left = 141, right = 142;

struct Padded {
  int ld;
  std::vector<double> values;

  // With a heavy diagonal, so that its triangles are well conditioned.
  Padded(int layout, int rows, int cols, unsigned seed)
      : ld((layout == by_columns ? rows : cols) + 3),
        values(size_t(ld) * (layout == by_columns ? cols : rows)) {
    std::mt19937 random(seed);
    for (double &value : values)
      value = std::uniform_real_distribution(-1.0, 1.0)(random) / narrow;
    for (size_t i = 0; i < narrow; ++i)
      values[i * ld + i] += 2;
  }
  double *data() { return values.data(); }
};

class GpuCopy : public testing::Test {
protected:
  void SetUp() override {
    setenv("MGPU_HOST_CALLS", "copy-all", 1);
    setenv("MGPU_VERBOSE", "1", 1);
    if (!mgpu::started_copier(true))
      GTEST_SKIP() << "no GPU";
  }

  static void expect_same(auto *copied, auto *built_in, const Padded &before, auto call) {
    Padded ours = before, expected = before;
    testing::internal::CaptureStderr();
    call(copied, ours.data(), before.ld);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr(" on copies, "));
    call(built_in, expected.data(), before.ld);
    ASSERT_FALSE(expected.values == before.values);
    for (size_t i = 0; i < ours.values.size(); ++i)
      ASSERT_NEAR(ours.values[i], expected.values[i], 1e-13) << "element " << i;
  }
};

TEST_F(GpuCopy, SlicedCallsMatchTheCpu) {
  for (const int layout : {by_rows, by_columns})
    for (const int side : {left, right}) {
      SCOPED_TRACE(testing::Message() << "layout " << layout << ", side " << side);
      const int m = side == left ? narrow : wide, n = side == left ? wide : narrow;
      Padded a(layout, narrow, narrow, 1), b(layout, m, n, 2);
      const Padded out(layout, m, n, 3);
      for (const int trans : {111, 112}) {
        Padded x(layout, trans == 111 ? m : narrow, trans == 111 ? narrow : m, 4),
            y(layout, trans == 111 ? narrow : n, trans == 111 ? n : narrow, 5);
        expect_same(cblas_dgemm, mgpu_team_dgemm, out, [&](auto *gemm, double *c, int ld) {
          gemm(layout, trans, trans, m, n, narrow, 0.7, x.data(), x.ld, y.data(), y.ld, trans - 111,
               c, ld);
        });
      }
      expect_same(cblas_dsymm, mgpu_team_dsymm, out, [&](auto *symm, double *c, int ld) {
        symm(layout, side, 121, m, n, 0.7, a.data(), a.ld, b.data(), b.ld, 0.5, c, ld);
      });
      const auto triangular = [&](auto *routine, double *c, int ld) {
        routine(layout, side, 122, 112, 131, m, n, 0.7, a.data(), a.ld, c, ld);
      };
      expect_same(cblas_dtrmm, mgpu_team_dtrmm, out, triangular);
      expect_same(cblas_dtrsm, mgpu_team_dtrsm, out, triangular);
      const std::vector tau(narrow, 1.5);
      expect_same(LAPACKE_dormqr, mgpu_team_dormqr, out, [&](auto *ormqr, double *c, int ld) {
        ormqr(layout, side == left ? 'L' : 'R', 'T', m, n, narrow, a.data(), a.ld, tau.data(), c,
              ld);
      });
      if (side == right)
        continue;
      const std::vector pivots(narrow, narrow);
      expect_same(LAPACKE_dgetrs, mgpu_team_dgetrs, out, [&](auto *getrs, double *c, int ld) {
        getrs(layout, 'N', m, n, a.data(), a.ld, pivots.data(), c, ld);
      });
      expect_same(LAPACKE_dpotrs, mgpu_team_dpotrs, out, [&](auto *potrs, double *c, int ld) {
        potrs(layout, 'U', m, n, a.data(), a.ld, c, ld);
      });
      expect_same(LAPACKE_dtrtrs, mgpu_team_dtrtrs, out, [&](auto *trtrs, double *c, int ld) {
        trtrs(layout, 'L', 'N', 'N', m, n, a.data(), a.ld, c, ld);
      });
    }
}

TEST_F(GpuCopy, ASlicedSolveReportsItsZero) {
  Padded a(by_columns, narrow, narrow, 1), b(by_columns, narrow, wide, 2);
  const Padded before = b;
  a.values[4 * a.ld + 4] = 0;
  EXPECT_EQ(LAPACKE_dtrtrs(by_columns, 'L', 'N', 'N', narrow, wide, a.data(), a.ld, b.data(), b.ld),
            5);
  EXPECT_TRUE(b.values == before.values);
}

TEST_F(GpuCopy, ThreadsAndAChildOfAForkGetTheirOwnResults) {
  const auto doubles_its_array = [](int start) {
    std::vector<double> x(2 << 20);
    std::iota(x.begin(), x.end(), start);
    cblas_dscal(int(x.size()), 2, x.data(), 1);
    return std::ranges::all_of(
        x, [next = start](double value) mutable { return value == 2 * next++; });
  };
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int thread = 0; thread < 8; ++thread)
    threads.emplace_back([&, thread] { EXPECT_TRUE(doubles_its_array(thread)); });
  threads.clear();
  const pid_t child = fork();
  if (child == 0)
    exit(doubles_its_array(9) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(doubles_its_array(10));
}

} // namespace

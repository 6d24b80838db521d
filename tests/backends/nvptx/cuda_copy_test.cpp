// MGPU_HOST_CALLS=copy against the stand-in driver, whose memory is the host's.
#include "frontends/host/copy/start.hpp"
#include "tests/backends/nvptx/cuda_fixture.hpp"

#include <sys/wait.h>

#include <numeric>

namespace {

class CopiedCall : public HostCall {
protected:
  static constexpr double mark = 1e6;

  CopiedCall() { setenv("MGPU_HOST_CALLS", "copy-all", 1); }

  static std::vector<double> counting(size_t size) {
    std::vector<double> values(size);
    std::iota(values.begin(), values.end(), 1);
    return values;
  }

  // The call's first kernel adds `mark` to every number of the images. Returns a picture of the
  // array in lines of `spacing`: x where an element made that round trip, and . where it is intact.
  std::string picture(size_t size, size_t spacing, const std::function<void(double *)> &call) {
    bool has_marked = false;
    driver.on_launch = [&](const void *) {
      for (const auto &[memory, bytes] : driver.lasting_memory)
        for (size_t i = 0; bytes != mgpu::Scratch::device_bytes && !has_marked && i < 1000; ++i)
          reinterpret_cast<double *>(memory)[i] += mark;
      has_marked = true;
    };
    std::vector<double> array = counting(size);
    call(array.data());
    driver.on_launch = nullptr;
    std::string text;
    for (size_t i = 0; i < size; ++i) {
      const double change = array[i] - double(i + 1);
      text += i > 0 && i % spacing == 0 ? " " : "";
      text += change == 0 ? '.' : change == mark ? 'x' : '?';
    }
    return text;
  }

  std::vector<double> other = counting(100);
  std::vector<int> pivots = std::vector(8, 1);
};

TEST_F(CopiedCall, MovesWhatTheRoutineTouchesAndNothingElse) {
  constexpr int by_rows = 101, by_columns = 102;
  double *const x = other.data();
  EXPECT_EQ(picture(12, 4, [&](double *m) { LAPACKE_dpotrf(by_columns, 'L', 3, m, 4); }),
            "xxx. .xx. ..x.");
  EXPECT_EQ(picture(12, 4, [&](double *m) { LAPACKE_dpotrf(by_rows, 'L', 3, m, 4); }),
            "x... xx.. xxx.");
  EXPECT_EQ(picture(9, 3, [&](double *m) { LAPACKE_dtrtri(by_columns, 'U', 'U', 3, m, 3); }),
            "... x.. xx.");
  EXPECT_EQ(picture(9, 3, [&](double *m) { LAPACKE_dpbtrf(by_columns, 'U', 3, 1, m, 3); }),
            ".x. xx. xx.");
  EXPECT_EQ(picture(8, 4, [&](double *m) { LAPACKE_dpbtrf(by_rows, 'L', 3, 1, m, 4); }),
            "xxx. xx..");
  EXPECT_EQ(picture(8, 8, [&](double *y) { cblas_daxpy(3, 2, x, 1, y, -3); }), "x..x..x.");
  EXPECT_EQ(picture(4, 4, [&](double *in) { cblas_daxpy(4, 2, in, 1, x, 1); }), "....");
  EXPECT_EQ(picture(9, 3, [&](double *m) { LAPACKE_dsyev(by_columns, 'N', 'U', 3, m, 3, x); }),
            "x.. xx. xxx");
  EXPECT_EQ(picture(9, 3, [&](double *m) { LAPACKE_dsyev(by_columns, 'V', 'U', 3, m, 3, x); }),
            "xxx xxx xxx");
  const int far_row = 3;
  EXPECT_EQ(
      picture(8, 4, [&](double *m) { LAPACKE_dlaswp(by_columns, 2, m, 4, 1, 1, &far_row, 1); }),
      "xxx. xxx.");
}

TEST_F(CopiedCall, DoesNotUploadAnOutputWhoseBetaIsZero) {
  multiply();
  for (const double beta : {0, 1}) {
    driver.copies = 0;
    cblas_dgemm(102, 111, 111, 1, 1, 1, 1, &a, 1, &b, 1, beta, &c, 1);
    EXPECT_EQ(driver.copies, beta == 0 ? 3 : 4);
  }
}

// The stand-in's kernels compute nothing, so only the CPU can give the product.
TEST_F(CopiedCall, TheCpuTakesOverWithWholeArraysWhicheverCopyFails) {
  constexpr int m = 40, n = 6200;
  const std::vector<double> x = counting(m), y = counting(n), before = counting(m * n);
  std::vector<double> expected = before, product = before;
  for (int i = 0; i < m * n; ++i)
    expected[i] += x[i % m] * y[i / m];
  const auto update = [&] {
    product = before;
    driver.copies = 0;
    cblas_dgemm(102, 111, 111, m, n, 1, 1, x.data(), m, y.data(), 1, 1, product.data(), m);
  };
  multiply();
  // So that what arrives before the failure is wrong.
  driver.on_launch = [&](const void *) {
    for (const auto &[memory, bytes] : driver.lasting_memory)
      std::fill_n(memory, bytes, 0);
  };
  update();
  ASSERT_NE(product, before);
  driver.failing_function = "cuMemcpyAsync";
  driver.failure = 719;
  for (int good = 0, copies = driver.copies; good < copies; ++good) {
    driver.calls_before_failure = good;
    update();
    ASSERT_TRUE(product == expected) << "after " << good << " copies";
  }
  EXPECT_EQ(reported, "");
}

TEST_F(CopiedCall, ALostGpuIsReportedOnceAndLeftAlone) {
  multiply();
  driver.failing_function = "cuStreamQuery";
  driver.failure = 719;
  testing::internal::CaptureStderr();
  multiply();
  driver.copies = 0;
  multiply();
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("[^\n]*CUDA error 719[^\n]*and all later ones.\n"));
  EXPECT_EQ(driver.copies, 0);
  EXPECT_EQ(c, 6);
}

TEST_F(CopiedCall, OneThatDoesNotFitGoesToTheCpu) {
  multiply();
  driver.largest_allocation = 0;
  std::vector<double> x(8 << 20, 1.0);
  cblas_dscal(int(x.size()), 2, x.data(), 1);
  EXPECT_EQ(x.back(), 2);
  driver.largest_allocation = SIZE_MAX;
  driver.launched.clear();
  multiply();
  EXPECT_FALSE(driver.launched.empty());
}

TEST_F(CopiedCall, SmallAndUntunedCallsStayOnTheCpu) {
  setenv("MGPU_HOST_CALLS", "copy", 1);
  multiply();
  EXPECT_FALSE(mgpu::has_start_begun());
  mgpu::started_copier(true);
  constexpr int n = 128;
  std::vector<double> matrix = counting(n * n), product(n * n), values(n);
  for (int call = 0; call < 20; ++call) {
    cblas_dgemm(102, 111, 111, n, n, n, 1, matrix.data(), n, matrix.data(), n, 0, product.data(),
                n);
    LAPACKE_dsyev(102, 'N', 'U', n, product.data(), n, values.data());
  }
  EXPECT_THAT(driver.launched, testing::IsEmpty());
}

TEST_F(CopiedCall, ALargeCallIsCopiedUnlessItsRoutineIsLeftOut) {
  setenv("MGPU_HOST_CALLS", "copy,dgemm=auto", 1);
  constexpr int n = 512;
  const std::vector<double> ones(n * n, 1.0);
  std::vector<double> out(n * n);
  mgpu::started_copier(true);
  // The built-in kernels are far slower than a GPU that does nothing.
  for (int call = 0; call < 2000 && driver.launched.empty(); ++call)
    cblas_dsyrk(102, 121, 111, n, n, 1, ones.data(), n, 0, out.data(), n);
  EXPECT_FALSE(driver.launched.empty());
  driver.launched.clear();
  for (int call = 0; call < 8; ++call)
    cblas_dgemm(102, 111, 111, n, n, n, 1, ones.data(), n, ones.data(), n, 0, out.data(), n);
  EXPECT_THAT(driver.launched, testing::IsEmpty());
}

TEST_F(CopiedCall, RanksTakeTheGpusInTurn) {
  driver.gpus = 4;
  setenv("SLURM_LOCALID", "0", 1);
  setenv("MPI_LOCALRANKID", "6", 1);
  multiply();
  EXPECT_THAT(driver.created_contexts, testing::ElementsAre(2));
}

TEST_F(CopiedCall, ABadRankIsNamedAndTheCpuComputes) {
  setenv("SLURM_LOCALID", "-1", 1);
  testing::internal::CaptureStderr();
  multiply();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("SLURM_LOCALID is '-1'"));
  EXPECT_EQ(c, 6);
}

TEST_F(CopiedCall, AChildOfAForkDuringTheStartComputesOnTheCpu) {
  mgpu::started_copier(false);
  const pid_t child = fork();
  if (child == 0) {
    multiply();
    exit(c == 6 && driver.launched.empty() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  multiply();
  EXPECT_FALSE(driver.launched.empty());
}

TEST_F(CopiedCall, HiddenRuntimesReturnOnceTheProgramTakesAContext) {
  mgpu::Runtimes::hide();
  EXPECT_FALSE(mgpu::Runtimes());
  driver.has_primary_context = true;
  usleep(2000);
  EXPECT_TRUE(mgpu::Runtimes());
}

// out = scale * out + in, where each of out's lines or elements has its own number of `in`.
TEST_F(CopiedCall, SlicesCoverTheOutputOnceInEitherLayout) {
  using namespace mgpu;
  struct Call {
    Layout layout;
    Int rows, cols, ld, ld_in;
    const double *scale, *in;
    double *out;
  };
  for (const Layout layout : {Layout::col_major, Layout::row_major}) {
    constexpr Int rows = 70, cols = 9001;
    const bool by_columns = layout == Layout::col_major;
    const Int ld = (by_columns ? rows : cols) + 3;
    const std::vector<double> scale = counting(rows), in = counting(cols);
    std::vector<double> out = counting(ld * (by_columns ? cols : rows)), expected = out;
    const auto compute = [](const Call &x) {
      const auto view = General{x.layout, x.ld, x.rows, x.cols}.view(x.out);
      for (Int j = 0; j < x.cols; ++j)
        for (Int i = 0; i < x.rows; ++i)
          view(i, j) = x.scale[i] * view(i, j) + x.in[j];
    };
    Call call{layout,       rows,      cols,           ld, by_columns ? 1 : cols,
              scale.data(), in.data(), expected.data()};
    compute(call);
    call.out = out.data();
    const Transfer transfer([&](Operands &list) {
      list.independent = &call.cols;
      list.add(call.scale, nullptr, lines_of(List{call.rows}), Access::read);
      list.add(call.in, &call.ld_in, lines_of(General{layout, call.ld_in, 1, call.cols}),
               Access::read);
      list.add(call.out, &call.ld, lines_of(General{layout, call.ld, call.rows, call.cols}),
               Access::update);
    });
    EXPECT_GT(transfer.slices(), 2);
    Failure failure;
    started_copier(true)->run(transfer, [&](Stream &, void *) { compute(call); }, {}, failure);
    EXPECT_STREQ(failure.text(), "");
    EXPECT_TRUE(out == expected);
  }
}

} // namespace

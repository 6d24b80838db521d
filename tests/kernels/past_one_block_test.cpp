// Shapes at which a whole GPU's plans change their method, and which the random ones seldom reach.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

// For Netlib, a matrix by rows is copied to a square one, which would be huge here.
constexpr std::pair column_major{"layout", double(Layout::col_major)};

class PastOneBlockTest : public EachRoutineAtSite {
protected:
  void SetUp() override {
    EachRoutineAtSite::SetUp();
    if (!IsSkipped() && !site.launches_kernels)
      GTEST_SKIP() << "this site has no launch plans";
  }

  // The plans' thresholds grow with the GPU, and the simulated ones are small.
  int scaled(int on_simulator, int on_gpu) {
    return (site.has_public_names ? on_gpu : on_simulator) + between(0, 9);
  }

  void expect_netlibs_result(const Problem &p) {
    const Problem ours = by_mgpu(p);
    EXPECT_TRUE(agrees(ours, by_netlib(p))) << p.describe();
    EXPECT_TRUE(keeps_the_rest(p, ours)) << p.describe();
  }

  Problem tridiagonal(const Routine &routine, auto diagonal, auto beside) {
    Problem p = problem(routine, {{"n", scaled(1200, 50000)}, {"nrhs", between(1, 2)}});
    for (const char *name : {"dl", "du", "e"})
      if (p.has(name))
        p[name].fill([&](Int, Int) { return beside(); });
    p["d"].fill([&](Int i, Int) { return diagonal(i == 0 || i == p.get("n") - 1); });
    return p;
  }

  // A serial elimination leaves a few roundings in each equation, and a seam up to 32 more.
  void expect_small_residual(const Problem &p) {
    const Problem after = by_mgpu(p);
    ASSERT_EQ(after.outcome.re, 0) << p.describe();
    const Int n = p.get("n");
    long double residual = 0, size = 0;
    after["b"].for_each([&](Int i, Int j) {
      const Wide left = i == 0 ? 0 : p[p.has("e") ? "e" : "dl"](i - 1) * after["b"](i - 1, j);
      const Wide above = i == n - 1 ? 0 : p.has("e") ? std::conj(p["e"](i)) : p["du"](i);
      const Wide middle = p["d"](i) * after["b"](i, j),
                 right = above * after["b"](min(i + 1, n - 1), j);
      const long double error = std::abs(left + middle + right - p["b"](i, j));
      residual = error <= residual ? residual : std::isnan(error) ? INFINITY : error;
      size = std::max(size, std::abs(left) + std::abs(middle) + std::abs(right));
    });
    EXPECT_LE(residual, 64 * p.epsilon() * size) << p.describe();
  }
};

TEST_P(PastOneBlockTest, TrianglesWithManyColumns) {
  for_routines({"trsm", "trmm"}, 10, [&](const Routine &routine) {
    const int order = std::array{between(1, 16), between(17, 32), between(33, 64), between(65, 128),
                                 scaled(130, 200)}[round % 5];
    const int cols = round % 5 < 2 ? scaled(1500, 20000) : scaled(70, 700);
    const bool is_left = between(0, 1) == 0;
    expect_netlibs_result(problem(routine, {column_major,
                                            {"side", int(is_left ? Side::left : Side::right)},
                                            {"m", is_left ? order : cols},
                                            {"n", is_left ? cols : order}}));
  });
}

TEST_P(PastOneBlockTest, LargeMatricesWithFewColumns) {
  for_routines({"trsm", "trmm", "symm", "hemm", "gemm"}, 2, [&](const Routine &routine) {
    const int order = scaled(260, 1100), cols = round == 0 ? between(1, 4) : between(5, 32);
    expect_netlibs_result(
        problem(routine, {{"side", int(Side::left)}, {"m", order}, {"n", cols}, {"k", order}}));
  });
}

TEST_P(PastOneBlockTest, ShortReflectorsOnManyColumns) {
  for_routines({"ormqr", "ormlq"}, 4, [&](const Routine &routine) {
    const int order = between(24, 38), many = scaled(1100, 70000);
    const bool is_left = round % 2 == 0;
    expect_netlibs_result(
        problem(routine, {column_major,
                          {"side", int(is_left ? Side::left : Side::right)},
                          {"m", is_left ? order : many},
                          {"n", is_left ? many : order},
                          {"k", round < 2 ? between(13, order) : between(1, 7)}}));
  });
}

TEST_P(PastOneBlockTest, RowsOfAMatrixPastTheCache) {
  for_routines({"gemv"}, 2, [&](const Routine &routine) {
    const int m = round == 0 ? between(100, 128) : scaled(200, 4000);
    const int n = site.has_public_names ? 14000000 / m : 5000 + between(0, 9);
    expect_netlibs_result(
        problem(routine, {column_major, {"trans", int(Transpose::none)}, {"m", m}, {"n", n}}));
  });
}

TEST_P(PastOneBlockTest, TrianglesOfShallowAndDeepProducts) {
  for_routines({"syrk", "herk", "syr2k"}, 4, [&](const Routine &routine) {
    const int n = round == 0 ? 1 : round == 1 ? between(17, 24) : scaled(140, 3000);
    expect_netlibs_result(
        problem(routine, {column_major, {"n", n}, {"k", round < 2 ? 4100 : between(1, 8)}}));
  });
}

TEST_P(PastOneBlockTest, ShallowProductsPastTheCacheAndDeepOnesInSeveralRounds) {
  for_routines({"gemm"}, 2, [&](const Routine &routine) {
    const int m = round == 0 ? scaled(610, 4040) : scaled(200, 1500);
    const int n = round == 0 ? m : between(34, 60),
              k = round == 0 ? between(17, 24) : scaled(3100, 9000);
    expect_netlibs_result(problem(routine, {column_major, {"m", m}, {"n", n}, {"k", k}}));
  });
}

TEST_P(PastOneBlockTest, FewLongRows) {
  for_routines({"gemv", "lange"}, 6, [&](const Routine &routine) {
    const int few = between(1, 5), many = scaled(13000, 100000);
    const int m = round % 2 ? few : many;
    expect_netlibs_result(
        problem(routine, {column_major, {"m", m}, {"n", few + many - m}, {"lda", m + 1}}));
  });
}

// Tall, wide and nearly square, with leading dimensions that shrink and grow.
TEST_P(PastOneBlockTest, AMatrixPastTheCacheIsTransposedInItsPlace) {
  for_routines({"imatcopy"}, site.has_public_names ? 3 : 6, [&](const Routine &routine) {
    const int bytes = (routine.precision == 's' ? 4 : routine.precision == 'z' ? 16 : 8);
    const int elements = scaled(1700000, 71000000) / bytes, side = int(std::sqrt(elements));
    const int m = std::array{side * 3 / 2, side * 2 / 3, side}[round % 3], n = elements / m + 1;
    expect_netlibs_result(problem(routine, {{"ordering", int(Layout::col_major)},
                                            {"trans", int(MatrixOp::adjoint)},
                                            {"m", m},
                                            {"n", n},
                                            {"lda", m + one_of({0, 1, m / 2})},
                                            {"ldb", n + one_of({0, 3, n / 2})},
                                            {"alpha", -2}}));
  });
}

TEST_P(PastOneBlockTest, AFewSwapsInManyColumns) {
  for_routines({"laswp"}, 2, [&](const Routine &routine) {
    expect_netlibs_result(problem(
        routine, {column_major, {"n", scaled(400, 20000)}, {"k1", 1}, {"k2", between(1, 8)}}));
  });
}

TEST_P(PastOneBlockTest, LongVectors) {
  for_routines({"dot", "dotc", "nrm2", "asum", "iamax"}, 2, [&](const Routine &routine) {
    expect_netlibs_result(
        problem(routine, {{"n", round == 0 ? 5000 : scaled(270000, 600000)}, {"incx", 1}}));
  });
}

TEST_P(PastOneBlockTest, LongBands) {
  for_routines(
      {"gbmv", "sbmv", "tbmv", "tbsv", "gbsv", "gbtrs", "pbsv"}, 2, [&](const Routine &routine) {
        const int n = scaled(300, 2000), width = round == 0 ? between(1, 9) : between(30, 48);
        expect_netlibs_result(problem(routine, {{"m", n},
                                                {"n", n},
                                                {"nrhs", 2},
                                                {"k", width},
                                                {"kd", width},
                                                {"kl", width},
                                                {"ku", between(0, width)}}));
      });
}

TEST_P(PastOneBlockTest, PanelsWithSeveralRowsForEachThread) {
  for_routines({"getrf", "geqrf", "orgqr"}, 3, [&](const Routine &routine) {
    const int rows =
        std::array{scaled(900, 40000), scaled(3200, 140000), scaled(4200, 9000)}[round];
    const int cols = round == 1 ? 6 : 19;
    expect_netlibs_result(problem(routine, {{"m", rows}, {"n", cols}, {"k", cols}}));
  });
}

// Its panels are narrow and lie across the memory's lines, so it works in a copy.
TEST_P(PastOneBlockTest, LqOfAVeryWideMatrix) {
  for_routines({"gelqf"}, 1, [&](const Routine &routine) {
    expect_netlibs_result(problem(routine, {column_major, {"m", 7}, {"n", scaled(3200, 140000)}}));
  });
}

// An H100's registers hold 540672 rows of a panel, and those of three processors 12288.
TEST_P(PastOneBlockTest, PanelsThatFitTheRegistersOnlyLater) {
  for_routines({"getrf", "geqrf"}, 1, [&](const Routine &routine) {
    const int rows = site.has_public_names ? 540673 : 12289;
    expect_netlibs_result(problem(routine, {column_major, {"m", rows}, {"n", 13}}));
  });
}

// Past what three simulated processors keep in shared memory, so that a panel comes first.
TEST_P(PastOneBlockTest, ReductionsThatFitSharedMemoryOnlyLater) {
  for_routines({"syev", "gesdd"}, 1, [&](const Routine &routine) {
    const int n = scaled(routine.is({"syev"}) ? 155 : 110, 500);
    expect_netlibs_result(problem(routine, {{"m", n}, {"n", n}, {"jobz", int(Job::none)}}));
  });
}

// Half as much again as the processors' cache holds.
TEST_P(PastOneBlockTest, EigenvaluesAloneOfAMatrixPastTheCache) {
  for_routines({"syev"}, 1, [&](const Routine &routine) {
    const int bytes = (routine.precision == 's' ? 4 : routine.precision == 'z' ? 16 : 8);
    const int n = int(std::sqrt(scaled(890000, 39000000) / bytes)) + between(1, 40);
    Problem p = problem(routine, {column_major, {"n", n}, {"jobz", int(Job::none)}});
    // A reflection of diag(0, 1, 2, ...), whose values Netlib would take minutes to find.
    std::vector<Wide> v(n);
    std::ranges::generate(v, [&] { return wide(value<Complex<double>>()); });
    long double squares = 0, moment = 0;
    for (int i = 0; i < n; ++i) {
      v[i] = routine.precision == 's' || routine.precision == 'd' ? v[i].real() : v[i];
      squares += std::norm(v[i]), moment += i * std::norm(v[i]);
    }
    p["a"].fill([&](Int i, Int j) {
      const long double weight = (4 * moment / squares - 2.0L * (i + j)) / squares;
      return Wide(i == j ? i : 0) + weight * v[i] * std::conj(v[j]);
    });
    const Problem after = by_mgpu(p);
    ASSERT_EQ(after.outcome.re, 0) << p.describe();
    for (int i = 0; i < n; ++i)
      ASSERT_NEAR(after["w"](i).real(), i, 4 * std::sqrt(n) * n * p.epsilon()) << p.describe();
  });
}

TEST_P(PastOneBlockTest, CholeskyOfAWideBandInEachLayout) {
  for_routines({"pbtrf"}, site.is_fortran() ? 2 : 4, [&](const Routine &routine) {
    const Layout layout = round < 2 ? Layout::col_major : Layout::row_major;
    const Triangle half = round % 2 == 0 ? Triangle::lower : Triangle::upper;
    expect_netlibs_result(problem(routine, {{"layout", int(layout)},
                                            {"uplo", int(half)},
                                            {"n", scaled(150, 600)},
                                            {"kd", between(40, 70)}}));
  });
}

TEST_P(PastOneBlockTest, CholeskyReportsALateBadPivotAndKeepsTheFactorBeforeIt) {
  for_routines({"potrf", "pbtrf"}, 2, [&](const Routine &routine) {
    const int n = scaled(140, 400), bad = between(70, n - 1);
    Problem p = problem(routine, {{"n", n}, {"kd", round == 0 ? 5 : 45}});
    const char *name = p.has("a") ? "a" : "ab";
    p[name].set(bad, bad, -1);
    Problem ours = by_mgpu(p), expected = by_netlib(p);
    for (Problem *each : {&ours, &expected})
      (*each)[name].fill([&](Int i, Int j) { return max(i, j) < bad ? (*each)[name](i, j) : 0; });
    EXPECT_EQ(ours.outcome.re, bad + 1) << p.describe();
    EXPECT_TRUE(agrees(ours, expected)) << p.describe();
  });
}

TEST_P(PastOneBlockTest, LongTridiagonalFactorsAndSolves) {
  for_routines({"gttrf", "gttrs", "gtsv", "pttrf", "pttrs", "pttrs_of_half"}, 2,
               [&](const Routine &routine) {
                 expect_netlibs_result(
                     problem(routine, {{"n", scaled(1200, 50000)}, {"nrhs", 1 + 2 * round}}));
               });
}

// They go through a copy, a few at a time.
TEST_P(PastOneBlockTest, LongTridiagonalSolvesWithManyColumns) {
  for_routines({"gttrs", "pttrs"}, 1, [&](const Routine &routine) {
    expect_netlibs_result(
        problem(routine, {column_major, {"n", scaled(4000, 400000)}, {"nrhs", 17}}));
  });
}

// Its recurrence never forgets a rounding.
TEST_P(PastOneBlockTest, ALongDiffusionMatrixIsSolvedBackwardStably) {
  for_routines({"gtsv", "ptsv"}, 1, [&](const Routine &routine) {
    const long double diagonal =
        routine.precision == 's' || routine.precision == 'c' ? 1.4001 : 1.4;
    expect_small_residual(
        tridiagonal(routine, [&](bool) { return diagonal; }, [] { return -0.7L; }));
  });
}

TEST_P(PastOneBlockTest, ALongRandomTridiagonalMatrixIsSolvedBackwardStably) {
  for_routines({"gtsv"}, 2, [&](const Routine &routine) {
    const auto any = [&](auto...) { return wide(value<Complex<double>>()); };
    expect_small_residual(tridiagonal(routine, any, any));
  });
}

TEST_P(PastOneBlockTest, ALongSingularLaplacianIsReported) {
  for_routines({"gttrf", "pttrf"}, 1, [&](const Routine &routine) {
    const Problem p = tridiagonal(
        routine, [](bool is_end) { return is_end ? 0.7L : 1.4L; }, [] { return -0.7L; });
    EXPECT_EQ(by_mgpu(p).outcome.re, p.get("n")) << p.describe();
  });
}

MGPU_TEST_AT_ALL_SITES(PastOneBlockTest);

// Only the simulator's largest GPU splits the depth of these, and ctest spares it the above.
using SplitDepthTest = PastOneBlockTest;

TEST_P(SplitDepthTest, SymmetricMatricesWithFewColumns) {
  for_routines({"symm", "hemm"}, 4, [&](const Routine &routine) {
    const int order = scaled(300, 2100), few = round < 2 ? between(5, 16) : between(17, 70);
    const bool is_left = round % 2 == 0;
    const Triangle half = round % 3 == 0 ? Triangle::upper : Triangle::lower;
    expect_netlibs_result(problem(routine, {column_major,
                                            {"side", int(is_left ? Side::left : Side::right)},
                                            {"uplo", int(half)},
                                            {"m", is_left ? order : few},
                                            {"n", is_left ? few : order}}));
  });
}

MGPU_TEST_AT_ALL_SITES(SplitDepthTest);

} // namespace
} // namespace mgpu::test

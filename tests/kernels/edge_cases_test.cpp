// Worked examples of the rules that only some routines have.
#include "tests/support/problem.hpp"

namespace mgpu::test {
namespace {

class EdgeCaseTest : public EachRoutineAtSite {
protected:
  Problem on_vector(const Routine &routine, const std::vector<Wide> &x,
                    std::map<std::string, double> given = {}) {
    given.insert({{"n", x.size()}, {"incx", 1}, {"incy", 1}});
    Problem p = problem(routine, given);
    for (auto &[name, array] : p.arrays)
      array.fill([&](Int i, Int) { return x[i]; });
    return by_mgpu(p);
  }

  Problem on_ones(const Routine &routine, int order, Wide corner = 1) {
    Problem p = problem(routine, {{"m", order},
                                  {"n", order},
                                  {"kl", order - 1},
                                  {"ku", order - 1},
                                  {"kd", order - 1},
                                  {"nrhs", 1}});
    for (auto &[name, array] : p.arrays)
      array.fill(
          [&](Int i, Int j) { return i == order - 1 && (i == j || name == "d") ? corner : 1; });
    return by_mgpu(p);
  }

  static bool is_complex(const Routine &routine) {
    return size_of(routine.precision) > size_of(real_of(routine));
  }
  static char real_of(const Routine &routine) {
    return strchr("sc", routine.precision) ? 's' : 'd';
  }
  // Its square overflows, and that of its inverse underflows.
  static double huge(const Routine &routine) {
    return real_of(routine) == 's' ? 0x1p110 : 0x1p1000;
  }
};

TEST_P(EdgeCaseTest, ScalByZeroKeepsANan) {
  for_routines({"scal", "scal_by_real"}, 1, [&](const Routine &routine) {
    const Problem p = on_vector(routine, {3, NAN}, {{"alpha", 0}});
    EXPECT_EQ(p["x"](0), Wide(0));
    EXPECT_TRUE(std::isnan(p["x"](1).real()));
  });
}

TEST_P(EdgeCaseTest, IamaxTakesTheFirstOfEqualsAndTheFirstNan) {
  for_routines({"iamax"}, 1, [&](const Routine &routine) {
    std::vector<Wide> x(3000, 1);
    x[70] = x[71] = x[2100] = -5;
    EXPECT_EQ(on_vector(routine, x).outcome.re, 70);
    x[1500] = {3, 3};
    EXPECT_EQ(on_vector(routine, x).outcome.re, is_complex(routine) ? 1500 : 70);
    x[2] = INFINITY;
    x[2050] = x[2999] = NAN;
    EXPECT_EQ(on_vector(routine, x).outcome.re, 2050);
  });
}

TEST_P(EdgeCaseTest, DotProductsConjugateAsFortranDoes) {
  for_routines({"dot", "dotc"}, 1, [&](const Routine &routine) {
    const Wide expected = !is_complex(routine) ? 3 : routine.is({"dotc"}) ? 6 : Wide(0, 6);
    EXPECT_EQ(wide(on_vector(routine, std::vector<Wide>(3, {1, 1})).outcome), expected);
  });
}

TEST_P(EdgeCaseTest, LengthsNeitherOverflowNorUnderflow) {
  for_routines({"nrm2"}, 1, [&](const Routine &routine) {
    for (const double unit : {huge(routine), 1 / huge(routine), 0x1p-18 / huge(routine)})
      EXPECT_EQ(on_vector(routine, {3 * unit, 0, -4 * unit}).outcome.re, 5 * unit);
    EXPECT_EQ(on_vector(routine, {1, INFINITY}).outcome.re, INFINITY);
    EXPECT_TRUE(std::isnan(on_vector(routine, {huge(routine), NAN, 1}).outcome.re));
  });
}

TEST_P(EdgeCaseTest, RotationsNeitherOverflowNorUnderflow) {
  for_routines({"rotg"}, 1, [&](const Routine &routine) {
    for (const double unit : {huge(routine), 1 / huge(routine)}) {
      Problem p = problem(routine);
      p["a"].set(0, 0, 3 * unit);
      p["b"].set(0, 0, 4 * unit);
      p = by_mgpu(p);
      EXPECT_NEAR(double(p["a"](0).real() / unit), 5, 8 * p.epsilon());
      EXPECT_NEAR(double(p["c"](0).real()), 0.6, 2 * p.epsilon());
      EXPECT_NEAR(double(p["s"](0).real()), 0.8, 2 * p.epsilon());
    }
  });
}

// Scaling by a power of two is exact, so the results must only scale with it.
TEST_P(EdgeCaseTest, SolversAndSpectraWorkNearTheEndsOfTheRange) {
  for_routines(
      {"trsv", "gesv", "gbsv", "gtsv", "posv", "pbsv", "ptsv", "gels", "syev", "gesvd", "lange"}, 2,
      [&](const Routine &routine) {
        const long double factor = round == 0 ? huge(routine) : 1 / huge(routine);
        const Problem p = problem(routine, {{"m", 10}, {"n", 10}, {"nrhs", 2}, {"diag", 131}});
        Problem scaled = p;
        for (auto &[name, array] : scaled.arrays)
          if (array.type != 'i')
            array.fill([&](Int i, Int j) { return array(i, j) * factor; });
        const Problem plain = by_mgpu(p), extreme = by_mgpu(scaled);
        const double tolerance = 200 * p.epsilon();
        if (routine.is({"lange"})) {
          EXPECT_NEAR(double(extreme.outcome.re / factor), plain.outcome.re, tolerance);
          return;
        }
        EXPECT_EQ(extreme.outcome.re, 0);
        const char *name = p.has("w") ? "w" : p.has("s") ? "s" : p.has("x") ? "x" : "b";
        const long double back = p.has("w") || p.has("s") ? 1 / factor : 1;
        plain[name].for_each([&](Int i, Int j) {
          EXPECT_LE(std::abs(extreme[name](i, j) * back - plain[name](i, j)), tolerance)
              << p.describe();
        });
      });
}

TEST_P(EdgeCaseTest, BandedLuReportsTheFirstZeroPivotAndGoesOn) {
  for_routines({"getrf", "gbtrf"}, 1, [&](const Routine &routine) {
    const Problem p = on_ones(routine, 3);
    EXPECT_EQ(p.outcome.re, 2);
    for (Int i = 0; i < 3; ++i)
      EXPECT_EQ(p["ipiv"](i).real(), i + 1);
  });
}

TEST_P(EdgeCaseTest, CholeskyStopsAtAPivotThatIsNanOrNotPositive) {
  for_routines({"potrf", "posv", "pbtrf", "pbsv", "pttrf", "ptsv"}, 1, [&](const Routine &routine) {
    for (const double corner : {1.0, -1.0, double(NAN)}) {
      const Problem p = on_ones(routine, 2, corner);
      EXPECT_EQ(p.outcome.re, 2);
      if (p.has("b"))
        EXPECT_EQ(p["b"](0), Wide(1));
    }
  });
}

TEST_P(EdgeCaseTest, AnExactZeroOnTheDiagonalIsReportedWhereverItLies) {
  for_routines({"trtri", "trtrs", "getri", "potri", "potrf", "posv"}, 4,
               [&](const Routine &routine) {
                 Problem p = problem(routine, {{"n", size(1)}, {"diag", 131}});
                 const Int zero = between(0, p.get("n") - 1);
                 p["a"].set(zero, zero, 0);
                 p["a"].set(p.get("n") - 1, p.get("n") - 1, 0);
                 EXPECT_EQ(by_mgpu(p).outcome.re, zero + 1) << p.describe();
               });
}

TEST_P(EdgeCaseTest, AQueryTouchesNothingButWorkAndRoundsUp) {
  if (site.form == Form::c_without_workspace)
    GTEST_SKIP() << "these names take no workspace";
  const auto routines = {"getri", "geqrf",        "orgqr",        "ormqr", "gelqf",
                         "orglq", "ormlq",        "gels",         "gesvd", "orgtr",
                         "ormtr", EIGEN_ROUTINES, PENCIL_ROUTINES};
  for_routines(routines, 2, [&](const Routine &routine) {
    Problem p = problem(routine, {{"m", 3}, {"n", 3}, {"k", 3}});
    constexpr Int large = (1 << 24) + 1; // which no float holds
    for (const Argument &argument : routine.arguments)
      if (argument.kind == Kind::size || argument.name.starts_with("ld"))
        argument.set(p.call, large);
    p.set(round == 1 && p.has("liwork") ? "liwork" : "lwork", workspace_query);
    const Problem after = by_mgpu(p);
    EXPECT_EQ(after.outcome.re, 0);
    EXPECT_GE(after["work"](0).real(), large - (routine.is({"orgtr"}) ? 1 : 0));
    routine.for_each_workspace(p.call, [&](const Argument &array, const Argument &, Offset least) {
      EXPECT_GE(after[array.name](0).real(), least) << array.name;
    });
    for (const auto &[name, array] : p.arrays)
      EXPECT_TRUE(p.has("l" + name) || array.bytes == after[name].bytes) << name;
  });
}

MGPU_TEST_AT_ALL_SITES(EdgeCaseTest);

} // namespace
} // namespace mgpu::test

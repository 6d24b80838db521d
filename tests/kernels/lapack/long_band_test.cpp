// Narrow bands so long that a whole GPU tries to share their steps among its blocks.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

class LongBandTest : public EachRoutineAtSite {
protected:
  void SetUp() override {
    EachRoutineAtSite::SetUp();
    if (!IsSkipped() && !site.launches_kernels)
      GTEST_SKIP() << "this site has no launch plans";
  }

  // Of the simulated GPUs, only the largest tries. By rows, Netlib's copy would be square.
  Problem band(const Routine &routine, int width, std::map<std::string, double> given = {}) {
    const int n = (site.has_public_names ? 4000 : 700) + between(0, 99);
    given.insert({{"layout", int(Layout::col_major)},
                  {"m", n},
                  {"n", n},
                  {"nrhs", between(1, 2)},
                  {"k", width},
                  {"kd", width},
                  {"kl", width},
                  {"ku", between(0, width)}});
    return problem(routine, given);
  }

  void expect_netlibs_result(const Problem &p) {
    const Problem ours = by_mgpu(p);
    EXPECT_TRUE(agrees(ours, by_netlib(p))) << p.describe();
    EXPECT_TRUE(keeps_the_rest(p, ours)) << p.describe();
  }
};

TEST_P(LongBandTest, FactorsAndSolvesMatchNetlib) {
  for_routines({"gbtrf", "gbtrs", "pbtrf", "tbsv"}, 4,
               [&](const Routine &routine) { expect_netlibs_result(band(routine, 1 + round)); });
}

// Around the heights at which a lane takes several rows, and one beyond the matrix.
TEST_P(LongBandTest, TallBandsMatchNetlib) {
  static constexpr int heights[] = {4, 5, 31, 32, 70, 200};
  for_routines({"gbtrf", "gbtrs"}, std::size(heights), [&](const Routine &routine) {
    const int n = heights[round] < 100 ? 90 + between(0, 9) : 45;
    expect_netlibs_result(band(routine, heights[round], {{"m", n}, {"n", n}, {"ku", 3}}));
  });
}

// Their windows do not fit shared memory. On a small GPU the second takes several runs of panels.
TEST_P(LongBandTest, WideBandsMatchNetlib) {
  static constexpr int shapes[][4] = {
      {150, 170, 130, 40}, {420, 400, 90, 80}, {230, 330, 3, 200}, {200, 190, 280, 0}};
  for_routines({"gbtrf"}, std::size(shapes), [&](const Routine &routine) {
    const auto [m, n, below, above] = shapes[round];
    Problem p =
        band(routine, below, {{"m", m}, {"n", n}, {"ku", above}, {"layout", int(layout())}});
    if (round == 1)
      p["ab"].fill([&](Int i, Int j) { return j == 300 || j == 377 ? 0 : p["ab"](i, j); });
    expect_netlibs_result(p);
  });
}

// Taller than a block has threads.
TEST_P(LongBandTest, TheSolveWithAWideBandMatchesNetlib) {
  for_routines({"gbtrs"}, 1, [&](const Routine &routine) {
    expect_netlibs_result(
        band(routine, 260, {{"n", 300}, {"ku", 2}, {"trans", int(Transpose::none)}}));
  });
}

TEST_P(LongBandTest, TheLastBitChoosesThePivot) {
  for_routines({"gbtrf"}, 2, [&](const Routine &routine) {
    const int height = round == 0 ? 6 : 40, largest = between(1, height);
    Problem p = band(routine, height, {{"m", 50}, {"n", 50}});
    for (Int i = 0; i <= height; ++i)
      p["ab"].set(i, 0, Wide(i == largest ? -1 - p.epsilon() : 1));
    EXPECT_EQ(by_mgpu(p)["ipiv"](0), Wide(largest + 1)) << p.describe();
  });
}

// From some row on, each unknown is a sum of all before it. Nothing is rounded.
TEST_P(LongBandTest, StepsThatNeverForgetGiveTheSerialResult) {
  for_routines({"tbsv"}, 4, [&](const Routine &routine) {
    Problem p = band(routine, 1, {{"diag", int(Diagonal::non_unit)}, {"incx", 1}});
    const Int n = p.get("n"), from = round % 2 == 0 ? 0 : between(n / 3, n / 2);
    p["a"].fill([&](Int i, Int j) { return Wide(i == j ? 1 : min(i, j) >= from ? -1 : 0); });
    p["x"].fill([](Int i, Int) { return Wide(1 + i % 3); });
    const Problem ours = by_mgpu(p), netlibs = by_netlib(p);
    for (Int i = 0; i < n; ++i)
      ASSERT_EQ(ours["x"](i), netlibs["x"](i)) << i << ", " << p.describe();
  });
}

// Its factors are all 1 and -1, but a block that starts afresh only creeps towards those.
TEST_P(LongBandTest, TheFactorsOfALaplacianAreExact) {
  for_routines({"gbtrf", "pbtrf"}, 1, [&](const Routine &routine) {
    Problem p = band(routine, 1, {{"ku", 1}});
    p["ab"].fill([](Int i, Int j) {
      return Wide(i == j ? 2 - (i == 0) : i == j + 1 || j == i + 1 ? -1 : 0);
    });
    const Problem after = by_mgpu(p);
    ASSERT_EQ(after.outcome.re, 0) << p.describe();
    for (Int i = 0; i < p.get("n"); ++i)
      ASSERT_EQ(after["ab"](i, i), Wide(1)) << i << ", " << p.describe();
  });
}

TEST_P(LongBandTest, TheFirstBadPivotIsReported) {
  for_routines({"gbtrf", "pbtrf"}, 2, [&](const Routine &routine) {
    Problem p = band(routine, 2);
    const Int n = p.get("n"), first = between(n / 4, n / 2), second = between(first + 9, n - 1);
    p["ab"].fill([&](Int i, Int j) { return j == first || j == second ? 0 : p["ab"](i, j); });
    EXPECT_EQ(by_mgpu(p).outcome.re, first + 1) << p.describe();
    if (routine.is({"gbtrf"}))
      expect_netlibs_result(p);
  });
}

MGPU_TEST_AT_ALL_SITES(LongBandTest);

} // namespace
} // namespace mgpu::test

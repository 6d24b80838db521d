// Host calls of many problems.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

#define GROUPED_ROUTINES                                                                           \
  "axpy", "scal", "scal_by_real", "copy", "dot", "dotc", "gemv", "ger", "gerc", "gemm", "syrk",    \
      "herk", "trsm", "dgmm", "getrf", "getrs", "getri", "potrf", "potrs", "gels"
#define STRIDED_ROUTINES                                                                           \
  GROUPED_ROUTINES, "gesv", "gtsv", "geqrf", EIGEN_ROUTINES, "sygvd", "hegvd", SVD_ROUTINES,       \
      GEEV_ROUTINES

class BatchTest : public EachRoutineAtSite {
protected:
  void SetUp() override {
    EachRoutineAtSite::SetUp();
    if (!site.compute_batch)
      GTEST_SKIP() << "a call here is not the host's";
  }

  // All have the model's scalars, too.
  std::vector<Problem> group_like(const Problem &model, int count) {
    std::vector<Problem> group = alike(model, count);
    for (Problem &p : group)
      p.call = model.call;
    return group;
  }

  // Enough small ones for more than a block.
  std::vector<Problem> group_like(const Problem &model) {
    return group_like(model, model.order() > 8 ? between(1, 3) : between(1, 37));
  }

  Problem of_order(const Routine &routine, int order, std::map<std::string, double> given = {}) {
    given.insert({{"m", order}, {"n", order}, {"k", order}, {"nrhs", 3}});
    return problem(routine, given);
  }

  void expect_netlibs_results(const std::vector<std::vector<Problem>> &groups, bool is_listed) {
    const std::vector<Problem> after = by_batch(groups, is_listed);
    size_t own = 0;
    for (const std::vector<Problem> &group : groups)
      for (const Problem &p : group) {
        ASSERT_TRUE(agrees(after[own], by_netlib(p))) << "problem " << own << ", " << p.describe();
        ASSERT_TRUE(keeps_the_rest(p, after[own++])) << p.describe();
      }
  }
};

TEST_P(BatchTest, StridedProblemsMatchNetlib) {
  for_routines({STRIDED_ROUTINES}, 8, [&](const Routine &routine) {
    expect_netlibs_results({group_like(problem(routine))}, false);
  });
}

TEST_P(BatchTest, ListedGroupsMatchNetlib) {
  for_routines({GROUPED_ROUTINES}, 4, [&](const Routine &routine) {
    const std::map<std::string, double> given = {{"layout", int(layout())}};
    expect_netlibs_results({group_like(problem(routine, given)),
                            group_like(problem(routine, given)),
                            group_like(problem(routine, given))},
                           true);
  });
}

// Each class of a mixed launch, groups that have nothing to do, and one that is too large to join.
TEST_P(BatchTest, ManyGroupsOfMixedSizesMatchNetlib) {
  for_routines({"gemm", "getrf"}, 2, [&](const Routine &routine) {
    const auto shared = int(layout());
    std::vector<std::vector<Problem>> groups;
    for (const int most : {3, 16, 9, 0, 32, 17, 5, 64, 12, 33, 30, round == 0 ? 130 : 257, 1, 16}) {
      const int other = most > 64 ? 3 : one_of({most, between(min(most, 1), most)});
      const bool is_tall = between(0, 1) == 0;
      const Problem model = problem(routine, {{"layout", shared},
                                              {"m", is_tall ? most : other},
                                              {"n", is_tall ? other : most},
                                              {"k", between(0, 20)}});
      groups.push_back(group_like(model, between(1, 2)));
    }
    if (routine.is({"getrf"})) // its info is not the first, nor in the first launch
      groups[2].back()["a"].fill([](Int, Int) { return Wide(0); });
    expect_netlibs_results(groups, true);
  });
}

// The same for the routines that make one pass, whose classes go by the number of elements.
TEST_P(BatchTest, ManyGroupsOfLevels1And2MatchNetlib) {
  const auto check = [&](const Routine &routine) {
    const auto shared = int(layout());
    std::vector<std::vector<Problem>> groups;
    for (const int side : {3, 16, 0, 17, 1, 32, 5, 33, 65, 12, round == 0 ? 129 : 257, 2}) {
      const int other = side > 64 ? side : one_of({side, between(min(side, 1), side)});
      const Problem model = problem(
          routine,
          {{"layout", shared}, {"m", side}, {"n", routine.find("m") ? other : side * other}});
      groups.push_back(group_like(model, side > 64 ? 1 : between(1, 3)));
    }
    expect_netlibs_results(groups, true);
  };
  for_routines(
      {"axpy", "scal", "scal_by_real", "copy", "dot", "dotc", "gemv", "ger", "gerc", "dgmm"}, 2,
      check);
}

// Such a vector starts at its far end, which differs by group.
TEST_P(BatchTest, ManyGroupsWithNegativeIncrementsMatchNetlib) {
  for_routines({"axpy", "copy", "dot", "gemv", "ger", "dgmm"}, 2, [&](const Routine &routine) {
    const auto shared = int(layout());
    std::vector<std::vector<Problem>> groups;
    for (int n = 2; n < 10; ++n) {
      const int increment = (n + round) % 2 == 0 ? 1 : -2;
      groups.push_back({of_order(
          routine, n,
          {{"layout", shared}, {"alpha", 2}, {"incx", increment}, {"incy", -increment}})});
    }
    expect_netlibs_results(groups, true);
  });
}

// So many that a GPU merges the equal ones.
TEST_P(BatchTest, ManyUnsortedSolvesMatchNetlib) {
  for_routines({"syrk", "trsm", "getrs", "getri", "potrf", "potrs", "gels"}, 1,
               [&](const Routine &routine) {
                 const auto shared = int(layout());
                 std::vector<Problem> models;
                 for (const int order : {2, 7, 7, 12})
                   models.push_back(of_order(routine, order, {{"layout", shared}}));
                 std::vector<std::vector<Problem>> groups;
                 while (groups.size() < 24)
                   groups.push_back(group_like(models[between(0, 3)], 1));
                 if (routine.is({"getri", "potrf"}))
                   groups[17][0]["a"].fill([](Int, Int) { return Wide(0); });
                 expect_netlibs_results(groups, true);
               });
}

// Groups of one order can share a model, but only if all their arguments are the same.
TEST_P(BatchTest, UnsortedGroupsThatRepeatMatchNetlib) {
  for_routines({"gemm", "getrf", "gemv"}, 1, [&](const Routine &routine) {
    std::vector<Problem> models;
    for (const int order : {5, 5, 5, 20, 20, 133})
      models.push_back(of_order(routine, order, {{"layout", int(Layout::col_major)}, {"n", 4}}));
    std::vector<std::vector<Problem>> groups;
    for (const int kind : {0, 3, 0, 1, 0, 5, 4, 4, 2, 3, 3, 5, 2, 2, 1})
      groups.push_back(group_like(models[kind], 1));
    expect_netlibs_results(groups, true);
  });
}

// Long enough that several segments share a problem.
TEST_P(BatchTest, AFewLongVectorsMatchNetlib) {
  for_routines({"axpy", "dot", "dotc"}, 1, [&](const Routine &routine) {
    std::vector<Problem> group =
        alike(problem(routine, {{"n", 5003}, {"incy", 1}, {"alpha", 2}}), 3);
    expect_netlibs_results({group}, false);
  });
}

// A block of them has as many problems as it can look up, or starts and ends within problems.
TEST_P(BatchTest, ElementsOfManyProblemsMatchNetlib) {
  static constexpr int orders[] = {1, 2, 37}, counts[] = {530, 530, 5};
  for_routines({"axpy", "ger", "dgmm"}, std::size(orders), [&](const Routine &routine) {
    const Problem model = of_order(routine, orders[round], {{"alpha", 2}, {"incy", 1}});
    expect_netlibs_results({group_like(model, counts[round])}, round != 1);
  });
}

TEST_P(BatchTest, ShallowProductsMatchNetlib) {
  static constexpr std::pair<int, int> shapes[] = {{19, 4}, {70, 3}, {101, 16}};
  for_routines({"gemm"}, std::size(shapes), [&](const Routine &routine) {
    const auto [order, depth] = shapes[round];
    expect_netlibs_results({group_like(of_order(routine, order, {{"k", depth}}))}, round == 1);
  });
}

TEST_P(BatchTest, DeepProductsWithOneRowOrColumnMatchNetlib) {
  for_routines({"gemm"}, 4, [&](const Routine &routine) {
    const int other = between(1, 20);
    const Problem model = problem(
        routine, {{"m", round % 2 == 0 ? 1 : other}, {"n", round % 2 == 0 ? other : 1}, {"k", 37}});
    expect_netlibs_results({group_like(model)}, round >= 2);
  });
}

TEST_P(BatchTest, RankUpdatesOfEachMethodMatchNetlib) {
  static constexpr int orders[] = {6, 7, 17, 96, 97};
  for_routines({"syrk", "herk"}, std::size(orders), [&](const Routine &routine) {
    std::vector<Problem> group =
        group_like(of_order(routine, orders[round], {{"k", 5}, {"alpha", 2}, {"beta", 3}}));
    if (routine.is({"herk"}))
      group[0]["c"].set(1, 1, Wide(1, NAN));
    expect_netlibs_results({group}, false);
  });
}

TEST_P(BatchTest, TheOrdersAtWhichMethodsChangeMatchNetlib) {
  static constexpr int orders[] = {2, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 129, 257};
  for_routines({"gemm", "getrf", "gesv", "potrf"}, std::size(orders), [&](const Routine &routine) {
    if (orders[round] < (routine.is({"gesv"}) ? 300 : routine.is({"getrf"}) ? 5 : 100))
      expect_netlibs_results({group_like(of_order(routine, orders[round]))}, false);
  });
}

// A tall one starts with more rows than a block has threads. The info comes from a later panel.
TEST_P(BatchTest, OblongFactorisationsByPanelsMatchNetlib) {
  static constexpr std::pair<int, int> shapes[] = {{140, 131}, {40, 520}, {520, 40}, {300, 270}};
  for_routines({"getrf"}, site.has_public_names ? 4 : 3, [&](const Routine &routine) {
    const auto [m, n] = shapes[round];
    std::vector<Problem> group = alike(problem(routine, {{"m", m}, {"n", n}}), 2);
    const Int last = min(m, n) - 1;
    group[1]["a"].fill([&](Int i, Int j) { return j == last ? Wide(0) : group[1]["a"](i, j); });
    expect_netlibs_results({group}, false);
  });
}

// In one thread, by several in shared memory, and by a block in place.
TEST_P(BatchTest, TridiagonalSystemsOfAllKindsShareABatch) {
  static constexpr int orders[] = {20, 48, 81, 150, 790, 2100};
  for_routines({"gtsv"}, std::size(orders), [&](const Routine &routine) {
    enum : uint8_t { swaps, dominant, singular, diffusion, swaps_at_the_end, nan, kinds };
    const int n = orders[round];
    std::vector<Problem> group =
        alike(problem(routine, {{"n", n}, {"nrhs", 1 + round % 3}}), kinds * (n < 200 ? 3 : 1));
    for (size_t own = 0; own < group.size(); ++own) {
      const size_t kind = own % kinds;
      const bool is_laplacian = kind == singular || kind == diffusion;
      if (kind == swaps)
        continue;
      for (const char *name : {"dl", "du"})
        group[own][name].fill([&](Int, Int) {
          return is_laplacian ? Wide(-1) : wide(value<Complex<double>>()) / 2.0L;
        });
      group[own]["d"].fill([&](Int i, Int) {
        return Wide(kind == singular ? 2 - (i == 0 || i == n - 1) : kind == diffusion ? 2.1 : 2);
      });
      if (kind == swaps_at_the_end)
        group[own]["dl"].set(n - 2, 0, 3);
      if (kind == nan)
        group[own]["b"].set(n / 2, 0, NAN);
    }
    const std::vector<Problem> after = by_batch({group}, false);
    for (size_t own = 0; own < group.size(); ++own) {
      EXPECT_TRUE(keeps_the_rest(group[own], after[own])) << own << ", " << group[own].describe();
      EXPECT_EQ(after[own].outcome.re, own % kinds == singular ? n : 0) << own;
      if (own % kinds == nan)
        EXPECT_TRUE(std::isnan(after[own]["b"](0, 0).real())) << own;
      else if (own % kinds != singular)
        EXPECT_TRUE(agrees(after[own], by_netlib(group[own])))
            << own << ", " << group[own].describe();
    }
  });
}

TEST_P(BatchTest, TridiagonalSolutionsMayBeNearOverflow) {
  static constexpr int orders[] = {1, 5, 150};
  for_routines({"gtsv"}, std::size(orders), [&](const Routine &routine) {
    std::vector<Problem> group = alike(problem(routine, {{"n", orders[round]}, {"nrhs", 1}}), 2);
    const long double large = routine.precision == 's' || routine.precision == 'c' ? 3e38 : 1.5e308;
    for (Problem &p : group) {
      for (const char *name : {"dl", "du"})
        p[name].fill([](Int, Int) { return Wide(0); });
      p["d"].fill([](Int, Int) { return Wide(1); });
      p["b"].fill([&](Int, Int) { return Wide(large); });
    }
    for (const Problem &after : by_batch({group}, false))
      after["b"].for_each([&](Int i, Int j) {
        EXPECT_LE(std::abs(after["b"](i, j) / large - 1.0L), 4 * after.epsilon())
            << i << ", " << after.describe();
      });
  });
}

TEST_P(BatchTest, InversesOfEachMethodMatchNetlib) {
  static constexpr int orders[] = {4, 6, 7, 32, 33, 48, 64, 65, 96, 97, 128, 129};
  for_routines({"getri"}, std::size(orders), [&](const Routine &routine) {
    expect_netlibs_results({alike(of_order(routine, orders[round]), 2)}, false);
  });
}

// Around the rows from which lanes hold the columns, and the most that they hold. On the simulator,
// a dozen problems get a wave each.
TEST_P(BatchTest, FactorisationsByEachQrMethodMatchNetlib) {
  static constexpr int rows[] = {27, 31, 32, 55, 56, 256, 257, 513};
  for_routines({"geqrf", "gels"}, std::size(rows), [&](const Routine &routine) {
    const Problem model = of_order(routine, round < 5 ? 19 : 3,
                                   {{"m", rows[round]}, {"trans", int(Transpose::none)}});
    const int many = site.has_public_names ? 1100 : 12;
    expect_netlibs_results({alike(model, round == 4 ? many : 2)}, false);
  });
}

// Few columns that the same lanes hold, and long ones, at the limits for each size of wave.
TEST_P(BatchTest, QrOfSlimAndTallMatricesMatchesNetlib) {
  static constexpr std::pair<int, int> shapes[] = {{9, 1},   {9, 4},   {5, 5},   {60, 5},
                                                   {96, 8},  {128, 8}, {192, 3}, {256, 4},
                                                   {257, 9}, {512, 9}, {1024, 2}};
  for_routines({"geqrf"}, std::size(shapes), [&](const Routine &routine) {
    const auto [m, n] = shapes[round];
    std::vector<Problem> group = alike(problem(routine, {{"m", m}, {"n", n}}), m < 100 ? 19 : 3);
    group[1]["a"].fill(
        [&](Int i, Int j) { return j == 0 && i > 0 ? Wide(0) : group[1]["a"](i, j); });
    expect_netlibs_results({group}, false);
  });
}

// Each number of lanes and of columns that share a triangle, and a triangle that is halved.
TEST_P(BatchTest, SolvesWithFewColumnsMatchNetlib) {
  static constexpr std::pair<int, int> shapes[] = {{3, 11}, {16, 3}, {21, 1},  {24, 4},
                                                   {32, 7}, {33, 9}, {52, 8},  {52, 16},
                                                   {64, 5}, {65, 2}, {128, 4}, {131, 3}};
  for_routines({"trsm"}, 2 * std::size(shapes), [&](const Routine &routine) {
    const auto [order, cols] = shapes[round / 2];
    const bool is_left = round % 2 == 0;
    const Problem model = problem(routine, {{"side", int(is_left ? Side::left : Side::right)},
                                            {"m", is_left ? order : cols},
                                            {"n", is_left ? cols : order}});
    expect_netlibs_results({group_like(model)}, round % 3 == 0);
  });
}

// Too few columns for shared memory, so that the solves' own loads and stores swap the rows.
TEST_P(BatchTest, FactoredSystemsWithFewColumnsMatchNetlib) {
  static constexpr std::pair<int, int> shapes[] = {{31, 1}, {47, 3}, {64, 5}, {101, 2}};
  for_routines({"getrs", "potrs"}, 2 * std::size(shapes), [&](const Routine &routine) {
    const auto [order, cols] = shapes[round / 2];
    const Transpose transpose = round % 2 == 0 ? Transpose::none : Transpose::conjugate;
    const Problem model = of_order(routine, order, {{"nrhs", cols}, {"trans", int(transpose)}});
    expect_netlibs_results({group_like(model)}, round % 3 == 0);
  });
}

// Jacobi's last order and the next, each size of block, and matrices that start outside shared
// memory.
TEST_P(BatchTest, EigenproblemsOfEachMethodMatchNetlib) {
  static constexpr int orders[] = {9, 15, 23, 48, 49, 90, 129, 257};
  for_routines(
      {"syev", "sygvd", "hegvd"}, site.has_public_names ? 16 : 6, [&](const Routine &routine) {
        const int order = orders[round % std::size(orders)];
        const int count = site.has_public_names && round < 6 ? 140 : 2 + order / 128;
        if (routine.is({"syev"}) || round % 2 == 0)
          expect_netlibs_results({alike(of_order(routine, order, {{"itype", 1}}), count)}, false);
      });
}

TEST_P(BatchTest, APencilThatIsNotDefiniteKeepsItsMatrixAndDisturbsNoOther) {
  for_routines({"sygvd", "hegvd"}, 1, [&](const Routine &routine) {
    std::vector<Problem> group =
        alike(of_order(routine, 25, {{"itype", 1}, {"jobz", int(Job::vectors)}}), 3);
    group[1]["b"].set(7, 7, -1);
    const std::vector<Problem> after = by_batch({group}, false);
    EXPECT_EQ(after[1].outcome.re, 25 + 8);
    EXPECT_TRUE(after[1]["a"].bytes == group[1]["a"].bytes);
    for (const int own : {0, 2})
      EXPECT_TRUE(agrees(after[own], by_netlib(group[own]))) << "problem " << own;
  });
}

// Between problems that stay in shared memory: one that needs scaling, a zero one and a singular
// one.
TEST_P(BatchTest, SmallLeastSquaresProblemsOfAllKindsShareABatch) {
  for_routines({"gels"}, 2, [&](const Routine &routine) {
    const int rows = 5 + 14 * round;
    std::vector<Problem> group =
        alike(of_order(routine, 5, {{"m", rows}, {"trans", int(Transpose::none)}}), 7);
    const Wide tiny = group[0].epsilon() > 1e-10 ? 0x1p-120L : 0x1p-1000L;
    for (const char *name : {"a", "b"})
      group[1][name].fill([&](Int i, Int j) { return group[1][name](i, j) * tiny; });
    group[3]["a"].fill([](Int, Int) { return Wide(0); });
    group[5]["a"].fill([&](Int i, Int j) { return j == 2 ? Wide(0) : group[5]["a"](i, j); });
    const std::vector<Problem> after = by_batch({group}, false);
    EXPECT_EQ(after[5].outcome.re, 3);
    for (const int own : {0, 1, 2, 3, 4, 6})
      EXPECT_TRUE(agrees(after[own], by_netlib(group[own]))) << "problem " << own;
  });
}

TEST_P(BatchTest, ZeroScalarsReadNeitherInputsNorOutput) {
  for_routines({"gemm", "gemv", "syrk", "trsm"}, 3, [&](const Routine &routine) {
    std::vector<Problem> group =
        group_like(of_order(routine, 3 + 16 * round, {{"alpha", 0}, {"beta", 0}}));
    for (Problem &p : group)
      for (auto &[name, array] : p.arrays)
        array.fill([](Int, Int) { return Wide(NAN, NAN); });
    expect_netlibs_results({group}, false);
  });
}

TEST_P(BatchTest, BadProblemsGetNetlibsInfoAndDisturbNoOther) {
  const auto routines = {"getrf", "gesv", "getri", "potrf", "gtsv", "syev"};
  for_routines(routines, 3, [&](const Routine &routine) {
    const int order = 4 + 17 * round, bad = between(0, order - 1);
    const std::vector<Problem> good = alike(of_order(routine, order), 5);
    std::vector<Problem> group = good;
    for (auto &[name, array] : group[1].arrays)
      if (name == "a" || name == "d" || name == "dl" || name == "du")
        array.fill([&](Int i, Int j) { return i >= bad || j >= bad ? Wide(0) : array(i, j); });
    group[3][group[3].has("a") ? "a" : "d"].fill([](Int, Int) { return Wide(NAN); });

    const std::vector<Problem> after = by_batch({group}, false), without = by_batch({good}, false);
    EXPECT_EQ(after[1].outcome, by_netlib(group[1]).outcome) << group[1].describe();
    if (routine.is({"gesv", "getri"})) {
      const char *spared = routine.is({"gesv"}) ? "b" : "a";
      EXPECT_TRUE(after[1][spared].bytes == group[1][spared].bytes);
    }
    if (routine.is({"potrf", "syev"}))
      EXPECT_GT(after[3].outcome.re, 0);
    for (const int own : {1, 3})
      EXPECT_TRUE(keeps_the_rest(group[own], after[own]));
    for (const int own : {0, 2, 4}) {
      EXPECT_EQ(after[own].outcome.re, 0);
      for (const auto &[name, array] : after[own].arrays)
        EXPECT_TRUE(array.bytes == without[own][name].bytes) << name << " of problem " << own;
    }
  });
}

// With one element in each row, nothing is rounded. Sizes tie, or differ in their last bits.
TEST_P(BatchTest, ThePivotIsTheFirstOfTheLargest) {
  for_routines({"getrf"}, 6, [&](const Routine &routine) {
    const int order = std::array{4, 7, 16, 31, 32, 40}[round];
    std::vector<Problem> group = alike(of_order(routine, order), 6);
    for (Problem &p : group) {
      p["a"].fill([](Int, Int) { return Wide(0); });
      for (Int i = 0; i < order; ++i)
        p["a"].set(i, between(0, order / 3), one_of({-1, 1}) * (1 + between(0, 2) * p.epsilon()));
    }
    expect_netlibs_results({group}, false);
  });
}

TEST_P(BatchTest, TheFirstNanIsThePivot) {
  for_routines({"getrf"}, 1, [&](const Routine &routine) {
    std::vector<Problem> group = alike(of_order(routine, 7), 2);
    group[1]["a"].set(1, 0, INFINITY);
    group[1]["a"].set(3, 0, NAN);
    group[1]["a"].set(5, 0, NAN);
    const Problem after = by_batch({group}, false)[1];
    EXPECT_EQ(after["ipiv"](0), Wide(4));
    for (Int i = 0; i < 7; ++i)
      EXPECT_TRUE(after["ipiv"](i).real() > i && after["ipiv"](i).real() <= 7);
  });
}

MGPU_TEST_AT_ALL_SITES(BatchTest);

} // namespace
} // namespace mgpu::test

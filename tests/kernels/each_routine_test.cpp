// The rules that hold for every routine of BLAS and LAPACK.
#include "tests/support/comparison.hpp"

namespace mgpu::test {
namespace {

class EachRoutineTest : public EachRoutineAtSite {
protected:
  void expect_netlibs_result(const Problem &p) {
    const Problem ours = by_mgpu(p);
    EXPECT_TRUE(agrees(ours, p.routine->is({"gemmtr"}) ? by_gemm(p) : by_netlib(p)))
        << p.describe();
    EXPECT_TRUE(keeps_the_rest(p, ours)) << p.describe();
  }

private:
  // Netlib has gemmtr only since 3.12.1.
  static Problem by_gemm(Problem p) {
    const Routine &gemm =
        *std::ranges::find(catalogue(), p.routine->name.substr(0, 5), &Routine::name);
    AnyCall call;
    for (const Argument &argument : gemm.arguments)
      std::memcpy(call.bytes + argument.offset,
                  p.call.bytes +
                      p.routine->find(argument.name == "m" ? "n" : argument.name)->offset,
                  size_of(argument.type));
    call.routine = gemm.index;
    Problem whole{&gemm, call, p.arrays};
    whole["c"].footprint = gemm.find("c")->footprint(call);
    return by_netlib(whole);
  }
};

TEST_P(EachRoutineTest, MatchesNetlib) {
  for_routines({}, 12, [&](const Routine &routine) { expect_netlibs_result(problem(routine)); });
}

// With a LAPACKE to forward to, this is the call that it gets wrong.
TEST_P(EachRoutineTest, LqByRowsFromTheRightMatchesNetlib) {
  if (site.is_fortran())
    GTEST_SKIP() << "this site stores by columns";
  for_routines({"ormlq"}, 1, [&](const Routine &routine) {
    expect_netlibs_result(problem(routine, {{"layout", int(Layout::row_major)},
                                            {"side", int(Side::right)},
                                            {"m", 2},
                                            {"n", 5},
                                            {"k", 3}}));
  });
}

TEST_P(EachRoutineTest, ZeroBetaDoesNotReadTheOutput) {
  for_routines({}, 2, [&](const Routine &routine) {
    if (routine.domain != "blas" || !routine.find("beta"))
      return;
    Problem p = problem(routine, {{"beta", 0}, {"m", size(1)}, {"n", size(1)}});
    p[p.has("c") ? "c" : "y"].fill([](Int, Int) { return Wide(NAN, NAN); });
    expect_netlibs_result(p);
  });
}

TEST_P(EachRoutineTest, ZeroAlphaDoesNotReadTheInputs) {
  for_routines({}, 2, [&](const Routine &routine) {
    if (routine.domain != "blas" || !routine.find("alpha"))
      return;
    Problem p = problem(routine, {{"alpha", 0}});
    for (auto &[name, array] : p.arrays)
      if (routine.find(name)->is_input || routine.is({"trmm", "trsm"}))
        array.fill([](Int, Int) { return Wide(NAN, NAN); });
    expect_netlibs_result(p);
  });
}

TEST_P(EachRoutineTest, EachEmptyDimensionMatchesNetlib) {
  for_routines({}, 1, [&](const Routine &routine) {
    round = 1;
    for (const Argument &argument : routine.arguments)
      if (argument.kind == Kind::size)
        expect_netlibs_result(problem(routine, {{argument.name, 0}, {"beta", 2}}));
  });
}

TEST_P(EachRoutineTest, GivesTheSameBitsTwice) {
  for_routines({}, 1, [&](const Routine &routine) {
    const Problem p = problem(routine);
    const auto [first, second] = twice([&] { return by_mgpu(p); });
    EXPECT_EQ(first.outcome, second.outcome) << p.describe();
    for (const auto &[name, array] : first.arrays)
      EXPECT_TRUE(array.bytes == second[name].bytes) << name << " of " << p.describe();
  });
}

TEST_P(EachRoutineTest, EndsInBoundsOnSingularAndNonFiniteInput) {
  for_routines({}, 4, [&](const Routine &routine) {
    Problem p = problem(routine, {{"n", between(2, 12)}, {"m", 12}, {"k", 2}});
    const double special = std::array<double, 4>{NAN, INFINITY, 0, 1}[round];
    for (auto &[name, array] : p.arrays)
      if (array.type != 'i')
        array.fill([&](Int i, Int j) {
          return round >= 2 || between(0, 3) == 0 ? Wide(special) : array(i, j);
        });
    const Problem after = by_mgpu(p);
    EXPECT_TRUE(keeps_the_rest(p, after)) << p.describe();
    if (routine.yields == Yields::info)
      EXPECT_GE(after.outcome.re, 0) << p.describe();
    if (p.has("ipiv") && !routine.find("ipiv")->is_input)
      after["ipiv"].for_each([&](Int i, Int) {
        const long double pivot = after["ipiv"](i).real();
        const bool is_in_range = routine.is({LDL_ROUTINES})
                                     ? pivot != 0 && std::abs(pivot) <= p.get("n")
                                     : pivot > i && pivot <= p.get(p.has("m") ? "m" : "n");
        EXPECT_TRUE(is_in_range) << p.describe();
      });
  });
}

// All arrays share one block, in which their second columns or elements lie 4 GiB further on.
TEST_P(EachRoutineTest, ReachesOffsetsAbove4GiB) {
  constexpr size_t far = size_t(1) << 32U, slot = 512;
  const std::unique_ptr<void, void (*)(void *)> block(site.memory.allocate(far + 16 * slot),
                                                      site.memory.release);
  ASSERT_NE(block, nullptr);
  for_routines({}, 1, [&](const Routine &routine) {
    if (routine.is({"laswp"})) // whose increment is of another kind
      return;
    const Problem compact = problem(routine, {{"layout", int(Layout::col_major)},
                                              {"m", 2},
                                              {"n", 2},
                                              {"k", 2},
                                              {"nrhs", 2},
                                              {"kl", 1},
                                              {"ku", 1},
                                              {"kd", 1},
                                              {"incx", 1},
                                              {"incy", 1},
                                              {"jobz", int(Job::none)}});
    Problem spread = compact;
    for (const auto &[name, array] : compact.arrays)
      for (const std::string &spacing : {"ld" + name, "inc" + name})
        if (compact.has(spacing))
          spread.set(spacing, Int(far / size_of(array.type)) + 1);
    const auto for_each_element = [&](auto move) {
      char *start = static_cast<char *>(block.get());
      for (auto &[name, array] : spread.arrays) {
        spread.set(name, start += slot);
        const size_t size = size_of(array.type);
        if (!is_workspace(name))
          array.for_each([&](Int i, Int j) {
            move(start + routine.find(name)->footprint(spread.call).index(i, j) * size,
                 &array.bytes[array.footprint.index(i, j) * size], size);
          });
      }
    };
    for_each_element(site.memory.upload);
    spread.outcome = site.compute(spread.call);
    for_each_element(
        [&](void *there, void *here, size_t size) { site.memory.download(here, there, size); });
    EXPECT_TRUE(agrees(spread, by_mgpu(compact))) << spread.describe();
  });
}

TEST_P(EachRoutineTest, ReportsTheFirstBadArgumentAndTouchesNothing) {
  for_routines({}, 1, [&](const Routine &routine) {
    if (routine.domain == "blas" ? !routine.find("layout") && !routine.find("ordering")
                                 : routine.yields != Yields::info)
      return;
    round = 1;
    const Problem good = problem(routine, {{"range", int(Range::indices)}});
    Problem bad = good;
    for (const Argument &argument : routine.arguments | std::views::reverse) {
      const bool is_passed = argument.name == "layout"         ? !site.is_fortran()
                             : argument.name.ends_with("work") ? good.arrays.contains("work")
                                                               : true;
      if (argument.kind == Kind::array || argument.kind == Kind::scalar || !is_passed)
        continue;
      argument.set(bad.call, argument.name.starts_with("inc") ? 0 : -2);
      const Problem after = by_mgpu(bad);
      const Report report = site.take_report();
      const int position = argument.position - (site.is_fortran() && good.has("layout") ? 1 : 0);
      EXPECT_EQ(report.count, 1) << bad.describe();
      EXPECT_EQ(report.position, position) << bad.describe();
      if (site.has_public_names)
        EXPECT_NE(strcasestr(report.routine, routine.name.c_str()), nullptr) << report.routine;
      if (routine.yields == Yields::info)
        EXPECT_EQ(after.outcome.re, -position);
      for (const auto &[name, array] : good.arrays)
        EXPECT_TRUE(array.bytes == after[name].bytes) << name << " of " << bad.describe();
    }
  });
}

MGPU_TEST_AT_ALL_SITES(EachRoutineTest);

} // namespace
} // namespace mgpu::test

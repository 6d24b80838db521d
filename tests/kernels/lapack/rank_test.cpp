// The routines for matrices that may be singular: indefinite solves, gelsd, geqp3, and condition
// estimates.
#include "tests/support/comparison.hpp"
#include "tests/support/property.hpp"

namespace mgpu::test {
namespace {

class RankPropertyTest : public PropertyAtSite {};

// A zero diagonal forces pairs, and the odd orders make them cross a panel's end.
TEST_P(RankPropertyTest, IndefiniteSystemsAreSolvedBackwardStably) {
  for_cases({"sysv", "hesv"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = site.launches_kernels && round < 2 ? between(66, 75) : max(order(), 2);
    const Full model = hard.uniform(n, n);
    const long double scale = two_to(between(hard.bottom / 2, hard.top / 2));
    Problem p = problem(routine, {{"n", n}, {"nrhs", between(1, 3)}});
    p["a"].fill([&](Int i, Int j) {
      return i == j && round % 2 == 0 && i > 0 && i < n - 1 ? 0 : model(i, j) * scale;
    });
    const Full half(p["a"]);
    const Full a = routine.is({"hesv"}) ? hermitian(p["a"]) : Full(n, n, [&](Int i, Int j) {
      return i == j ? half(i, j) : half(i, j) + half(j, i);
    });
    const Problem after = by_mgpu(p);
    const Full x(after["b"]);
    EXPECT_EQ(after.outcome.re, 0) << p.describe();
    EXPECT_TRUE(is_within(p, a * x, Full(p["b"]), [&](Int, Int) { return scale * x.largest(); }));
    return true;
  });
}

TEST_P(RankPropertyTest, ASingularIndefiniteMatrixGetsNetlibsInfoAndFactors) {
  for_cases({"sytrf", "hesv"}, 3, [&](const Routine &routine, HardMatrices &) {
    const Int n = order(), zero = between(0, n - 1);
    Problem p = problem(routine, {{"n", n}, {"nrhs", 1}});
    p["a"].fill([&](Int i, Int j) {
      return i == zero || j == zero ? 0 : i == j ? 2 : p["a"](i, j) / Wide(8);
    });
    const Problem after = by_mgpu(p);
    EXPECT_EQ(after.outcome.re, zero + 1);
    EXPECT_TRUE(agrees(after, by_netlib(p))) << p.describe();
    return true;
  });
}

TEST_P(RankPropertyTest, LeastSquaresFindsTheRankAtAnyScale) {
  for_cases({"gelsd"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Int m = order(), n = order(), rank = between(1, min(m, n));
    const Full left = hard.well_conditioned(m, rank, Structure::general),
               right = hard.well_conditioned(rank, n, Structure::general);
    const int of_a = max(min(hard.position(0), hard.top - 8), hard.bottom + hard.digits);
    const int of_b = max(min(of_a + between(-40, 40), hard.top - 8), hard.bottom + hard.digits);
    const Full a = left * right, b = hard.uniform(max(m, n), 2);
    Problem p = problem(routine, {{"m", m}, {"n", n}, {"nrhs", 2}, {"rcond", 1e-3}});
    p["a"].fill([&](Int i, Int j) { return a(i, j) * two_to(of_a); });
    p["b"].fill([&](Int i, Int j) { return b(i, j) * two_to(of_b); });
    const Problem after = by_mgpu(p), expected = by_netlib(p);
    const Full x(n, 2, expected["b"]), values(expected["s"]);
    const long double least = values(rank - 1).real(), condition = values(0).real() / least;
    EXPECT_EQ(after.outcome.re, 0) << p.describe();
    EXPECT_EQ(after["rank"](0), Wide(rank)) << p.describe();
    EXPECT_TRUE(is_within(p, Full(after["s"]), values, [&](Int, Int) { return values(0); }));
    EXPECT_TRUE(is_within(p, Full(n, 2, after["b"]), x,
                          [&](Int, Int) { return condition * condition * two_to(of_b) / least; }));
    return true;
  });
}

// A whole GPU gives the first shape's columns a block each, and the second's all its threads.
TEST_P(RankPropertyTest, TallColumnsArePivotedAsByNetlib) {
  for_cases({"geqp3"}, 2, [&](const Routine &routine, HardMatrices &) {
    const Int rows = !site.launches_kernels ? 70 : round % 2 == 0 ? 1100 : 12500;
    Problem p = problem(routine, {{"m", rows}, {"n", rows > 1100 ? 2 : 5}});
    p["a"].fill([&](Int i, Int j) { return p["a"](i, j) * Wide(1 + j); });
    p["jpvt"].fill([](Int, Int) { return Wide(0); });
    EXPECT_TRUE(agrees(by_mgpu(p), by_netlib(p))) << p.describe();
    return true;
  });
}

// A bidiagonal matrix of ones and minus twos has an inverse of powers of two, which the search
// finds.
TEST_P(RankPropertyTest, ConditionEstimatesAreExactOnAPositiveInverse) {
  for_cases({"trcon"}, 6, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = max(min(order(), 20), 2);
    const long double scale = two_to(min(hard.position(0), hard.top - 3));
    Problem p = problem(routine, {{"n", n}, {"diag", int(Diagonal::non_unit)}});
    const bool is_singular = round == 5;
    p["a"].fill([&](Int i, Int j) {
      return i == j ? (is_singular && i == 1 ? 0 : scale) : std::abs(i - j) == 1 ? -2 * scale : 0;
    });
    const long double expected = is_singular ? 0 : 1 / (3 * (two_to(n) - 1));
    EXPECT_NEAR(by_mgpu(p)["rcond"](0).real(), expected, 8 * n * hard.epsilon * expected)
        << p.describe();
    return true;
  });
}

MGPU_TEST_AT_ALL_SITES(RankPropertyTest);

} // namespace
} // namespace mgpu::test

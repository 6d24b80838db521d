// Eigenvectors and singular vectors, by their residuals.
#include "tests/support/full.hpp"

namespace mgpu::test {
namespace {

// Rounding errors grow with the order, and with the norm, which is at most the order too.
testing::AssertionResult equal(const Problem &p, const Full &a, const Full &b) {
  const double tolerance = 8 * (p.order() + 4) * std::sqrt(p.order()) * p.epsilon();
  for (size_t i = 0; i < a.data.size(); ++i)
    if (!(std::abs(a.data[i] - b.data[i]) <= tolerance))
      return testing::AssertionFailure()
             << a.data[i] << " is not " << b.data[i] << " for " << p.describe();
  return testing::AssertionSuccess();
}

class SpectralTest : public EachRoutineAtSite {
protected:
  // Every third matrix has rank one or nearly so, and so repeated values.
  void vary(Array &a) {
    if (round % 3 == 1)
      a.fill([&](Int i, Int j) { return Wide(i == j && round % 2 == 0 ? 0.5 : 0.25); });
  }

  // Half of them as the last of a batch.
  Problem solved(const Problem &p) {
    if (!site.compute_batch || p.routine->is({"sygv"}) || between(0, 1) == 0)
      return by_mgpu(p);
    return by_batch({{alike(p, 1)[0], p}}, false)[1];
  }
};

TEST_P(SpectralTest, EigenvectorsSolveTheirProblem) {
  for_routines({"syev", "sygv"}, 8, [&](const Routine &routine) {
    Problem p = problem(routine, {{"jobz", int(Job::vectors)}});
    vary(p["a"]);
    const Problem after = solved(p);
    const Int n = p.get("n"), type = p.has("itype") ? p.get("itype") : 1;
    const Full a = hermitian(p["a"]), b = p.has("b") ? hermitian(p["b"]) : identity(n);
    const Full z(n, n, after["a"]), scaled = z * diagonal(n, after["w"]);
    EXPECT_EQ(after.outcome.re, 0);
    EXPECT_TRUE(type == 1 ? equal(p, a * z, b * scaled)
                          : equal(p, (type == 2 ? a * b : b * a) * z, scaled));
    EXPECT_TRUE(type == 3 ? equal(p, z * z.adjoint(), b)
                          : equal(p, z.adjoint() * b * z, identity(n)));
  });
}

TEST_P(SpectralTest, SingularVectorsGiveTheMatrixBack) {
  for_routines({"gesvd"}, 16, [&](const Routine &routine) {
    Problem p = problem(routine);
    vary(p["a"]);
    const Problem after = solved(p);
    const Int m = p.get("m"), n = p.get("n"), count = min(m, n);
    const Job left = p.get<Job>("jobu"), right = p.get<Job>("jobvt");
    EXPECT_EQ(after.outcome.re, 0);
    if (count == 0)
      return;
    const auto u = [&](Int cols) {
      return Full(m, cols, after[left == Job::overwrite ? "a" : "u"]);
    };
    const auto vt = [&](Int rows) {
      return Full(rows, n, after[right == Job::overwrite ? "a" : "vt"]);
    };
    const Full a(m, n, p["a"]), s = diagonal(count, after["s"]);
    if (const Int cols = left == Job::all ? m : count; left != Job::none) {
      EXPECT_TRUE(equal(p, u(cols).adjoint() * u(cols), identity(cols)));
      EXPECT_TRUE(equal(p, u(count) * (u(count).adjoint() * a), a));
    }
    if (const Int rows = right == Job::all ? n : count; right != Job::none) {
      EXPECT_TRUE(equal(p, vt(rows) * vt(rows).adjoint(), identity(rows)));
      EXPECT_TRUE(equal(p, a * vt(count).adjoint() * vt(count), a));
    }
    if (left != Job::none && right != Job::none)
      EXPECT_TRUE(equal(p, u(count) * s * vt(count), a));
  });
}

TEST_P(SpectralTest, ANanOrAnInfinityGivesNanValuesAndAnInfo) {
  for_routines({"syev", "gesvd"}, 2, [&](const Routine &routine) {
    Problem p = problem(routine, {{"m", 9}, {"n", 9}});
    p["a"].set(4, 4, round == 0 ? NAN : INFINITY);
    const Problem after = by_mgpu(p);
    EXPECT_GT(after.outcome.re, 0);
    for (Int i = 0; i < 9; ++i)
      EXPECT_TRUE(std::isnan(after[p.has("w") ? "w" : "s"](i).real())) << p.describe();
  });
}

MGPU_TEST_AT_ALL_SITES(SpectralTest);

} // namespace
} // namespace mgpu::test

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

  static Full tridiagonal(const Problem &p) {
    return {p.get("n"), p.get("n"), [&](Int i, Int j) {
              return i == j ? p["d"](i) : std::abs(i - j) == 1 ? p["e"](min(i, j)) : 0;
            }};
  }

  // Half of them as the last of a batch.
  Problem solved(const Problem &p) {
    if (!site.compute_batch || p.routine->is({"sygv"}) || between(0, 1) == 0)
      return by_mgpu(p);
    return by_batch({{alike(p, 1)[0], p}}, false)[1];
  }
};

TEST_P(SpectralTest, EigenvectorsSolveTheirProblem) {
  for_routines({EIGEN_ROUTINES, PENCIL_ROUTINES}, 8, [&](const Routine &routine) {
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

// Where the link knows that order, a thread has a method of its own.
TEST_P(SpectralTest, EigenvectorsOfOrderThreeSolveTheirProblem) {
  for_routines({"syev"}, 6, [&](const Routine &routine) {
    Problem p = problem(routine, {{"n", 3}, {"jobz", int(Job::vectors)}});
    vary(p["a"]);
    const Problem after = solved(p);
    const Full z(3, 3, after["a"]);
    EXPECT_EQ(after.outcome.re, 0);
    EXPECT_TRUE(equal(p, hermitian(p["a"]) * z, z * diagonal(3, after["w"])));
    EXPECT_TRUE(equal(p, z.adjoint() * z, identity(3)));
    EXPECT_TRUE(after["w"](0).real() <= after["w"](1).real() &&
                after["w"](1).real() <= after["w"](2).real());
  });
}

TEST_P(SpectralTest, SelectedEigenvectorsSolveTheirProblem) {
  for_routines({SELECTING_ROUTINES}, 6, [&](const Routine &routine) {
    Problem p = problem(routine, {{"jobz", int(Job::vectors)}, {"itype", 1}});
    vary(p["a"]);
    const Problem after = by_mgpu(p);
    const auto n = p.get("n"), found = Int(after["found"](0).real());
    const Full a = hermitian(p["a"]), b = p.has("b") ? hermitian(p["b"]) : identity(n);
    const Full z(n, found, after["z"]);
    EXPECT_EQ(after.outcome.re, 0);
    EXPECT_TRUE(equal(p, a * z, b * z * diagonal(found, after["w"])));
    EXPECT_TRUE(equal(p, z.adjoint() * b * z, identity(found)));
  });
}

// Netlib forms Q, so the reflectors must be stored as its own are.
TEST_P(SpectralTest, TheTridiagonalFormGivesTheMatrixBack) {
  for_routines({"sytrd"}, 8, [&](const Routine &routine) {
    Problem p = problem(routine);
    p["a"].fill([&](Int, Int) { return wide(value<Complex<double>>()); });
    vary(p["a"]);
    const Problem after = by_mgpu(p);
    const Routine &orgtr = *std::ranges::find_if(catalogue(), [&](const Routine &other) {
      return other.key == "orgtr" && other.precision == routine.precision;
    });
    const Int n = p.get("n");
    Problem forming = problem(orgtr, {{"n", n}, {"uplo", p.get("uplo")}});
    forming["a"].fill(Full(after["a"]));
    forming["tau"].fill(after["tau"]);
    const Full q(n, n, by_netlib(forming)["a"]), t = tridiagonal(after),
                                                 stored = hermitian(after["a"]);
    EXPECT_TRUE(equal(p, q * t * q.adjoint(), hermitian(p["a"])));
    EXPECT_TRUE(
        equal(p, t, {n, n, [&](Int i, Int j) { return std::abs(i - j) > 1 ? 0 : stored(i, j); }}));
  });
}

// A given basis is the identity with its columns reversed and turned by i, where that is complex.
TEST_P(SpectralTest, TridiagonalEigenvectorsSolveTheirProblem) {
  for_routines({TRIDIAGONAL_EIGEN_ROUTINES}, 6, [&](const Routine &routine) {
    const bool is_given = routine.find("compz") && round % 2 == 1;
    Problem p = problem(routine, {{"compz", int(is_given ? Basis::given : Basis::identity)},
                                  {"jobz", int(Job::vectors)}});
    const Int n = p.get("n");
    const Wide one = routine.precision == 'c' || routine.precision == 'z' ? Wide(0, 1) : -1;
    const Full basis =
        is_given ? Full(n, n, [&](Int i, Int j) { return i + j == n - 1 ? one : 0; }) : identity(n);
    p["z"].fill([&](Int i, Int j) { return is_given ? basis(i, j) : Wide(NAN, NAN); });
    const Problem after = by_mgpu(p);
    const Full z = basis.adjoint() * Full(n, n, after["z"]);
    EXPECT_EQ(after.outcome.re, 0);
    EXPECT_TRUE(equal(p, tridiagonal(p) * z, z * diagonal(n, after["d"])));
    EXPECT_TRUE(equal(p, z.adjoint() * z, identity(n)));
  });
}

TEST_P(SpectralTest, SingularVectorsGiveTheMatrixBack) {
  for_routines({SVD_ROUTINES}, 12, [&](const Routine &routine) {
    Problem p = problem(routine);
    vary(p["a"]);
    const Problem after = solved(p);
    const Int m = p.get("m"), n = p.get("n"), count = min(m, n);
    const Job left = p.has("jobu") ? p.get<Job>("jobu") : side_job(p.get<Job>("jobz"), m >= n);
    const Job right = p.has("jobu") ? p.get<Job>("jobvt") : side_job(p.get<Job>("jobz"), m < n);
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
  for_routines({"syev", "gesvd", "steqr"}, 2, [&](const Routine &routine) {
    Problem p = problem(routine, {{"m", 9}, {"n", 9}});
    p[p.has("a") ? "a" : "e"].set(4, p.has("a") ? 4 : 0, round == 0 ? NAN : INFINITY);
    const Problem after = by_mgpu(p);
    EXPECT_GT(after.outcome.re, 0);
    for (Int i = 0; i < 9; ++i)
      EXPECT_TRUE(std::isnan(after[p.has("w")   ? "w"
                                   : p.has("s") ? "s"
                                                : "d"](i)
                                 .real()))
          << p.describe();
  });
}

MGPU_TEST_AT_ALL_SITES(SpectralTest);

} // namespace
} // namespace mgpu::test

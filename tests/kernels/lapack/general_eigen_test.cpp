// geev, by its residuals and the trace. Its values come in no fixed order.
#include "tests/support/property.hpp"

namespace mgpu::test {
namespace {

class GeneralEigenPropertyTest : public PropertyAtSite {
protected:
  static Wide value_of(const Problem &p, Int k) {
    return p.has("w") ? p["w"](k) : Wide(p["wr"](k).real(), p["wi"](k).real());
  }
  static Full vectors_of(const Problem &p, const char *name) {
    const Array &z = p[name];
    return {p.get("n"), p.get("n"), [&](Int i, Int k) {
              const long double side = p.has("w") ? 0 : p["wi"](k).real();
              return side > 0   ? z(i, k) + Wide(0, 1) * z(i, k + 1)
                     : side < 0 ? z(i, k - 1) - Wide(0, 1) * z(i, k)
                                : z(i, k);
            }};
  }

  Problem on(const Routine &routine, const Full &a) {
    const auto job = [&] { return int(one_of({Job::none, Job::vectors, Job::vectors})); };
    Problem p = problem(routine, {{"n", a.rows}, {"jobvl", job()}, {"jobvr", job()}});
    p["a"].fill(a);
    return p;
  }

  void expect_solution(const Problem &p, const Problem &after, long double floor) {
    const Int n = p.get("n");
    const Full a(p["a"]), w = diagonal(n, [&](Int k) { return value_of(after, k); });
    const auto by_norm = [&, norm = a.largest() * std::sqrt(n) + floor](Int, Int) { return norm; };
    const auto trace = [&](const Full &of) {
      Wide sum = 0;
      for (Int k = 0; k < n; ++k)
        sum += of(k, k);
      return Full(1, 1, [&](Int, Int) { return sum; });
    };
    ASSERT_EQ(after.outcome.re, 0) << p.describe();
    EXPECT_TRUE(is_within(p, trace(w), trace(a), by_norm));
    for (const bool is_left : {true, false}) {
      if (p.get<Job>(is_left ? "jobvl" : "jobvr") == Job::none)
        continue;
      const Full z = vectors_of(after, is_left ? "vl" : "vr"), squares = z.adjoint() * z;
      EXPECT_TRUE(is_left ? is_within(p, z.adjoint() * a, w * z.adjoint(), by_norm)
                          : is_within(p, a * z, z * w, by_norm));
      EXPECT_TRUE(is_within(p, diagonal(n, [&](Int k) { return squares(k, k); }), identity(n),
                            [](Int, Int) { return 1; }));
    }
  }
};

TEST_P(GeneralEigenPropertyTest, RandomAndDefectiveMatricesAtAnyScale) {
  for_cases({GEEV_ROUTINES}, 15, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = order();
    const Full model = hard.uniform(n, n);
    const long double scale = two_to(min(hard.position(0), hard.top - 8));
    const Full a(n, n, [&](Int i, Int j) -> Wide {
      switch (round % 5) {
      case 0: // one Jordan block, with its rows and columns reversed
        return i == j || i == j + 1 ? scale : 0;
      case 1: // a cyclic shift, on which the usual shifts make no progress
        return i == (j + 1) % n ? scale : 0;
      case 2: // of rank one
        return model(i, 0) * model(0, j) * scale;
      default:
        return model(i, j) * scale;
      }
    });
    const Problem p = on(routine, a);
    expect_solution(p, solved(p), hard.tiny);
    return true;
  });
}

// The values of D A inverse(D) are A's, which only balancing finds.
TEST_P(GeneralEigenPropertyTest, TheValuesDoNotDependOnTheScalesOfTheUnknowns) {
  for_cases({GEEV_ROUTINES}, 4, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = order();
    const std::vector<int> exponents = hard.exponents(n, hard.digits);
    const Full model = hard.uniform(n, n);
    const Problem p = on(routine, {n, n, [&](Int i, Int j) {
                                     return (model(i, j) + Wide(i == j ? 3 * n * (i + 1) : 0)) *
                                            two_to(exponents[i] - exponents[j]);
                                   }});
    const auto sorted = [&](const Problem &after) {
      Full w(n, 1, [&](Int k, Int) { return value_of(after, k); });
      std::ranges::sort(w.data, {}, [](Wide x) { return x.real(); });
      return w;
    };
    EXPECT_TRUE(
        is_within(p, sorted(solved(p)), sorted(by_netlib(p)), [&](Int, Int) { return 3 * n * n; }));
    return true;
  });
}

TEST_P(GeneralEigenPropertyTest, AMatrixPastTheSmallBlocks) {
  if (!site.launches_kernels)
    GTEST_SKIP() << "this site has no chains of bulges";
  for_cases({GEEV_ROUTINES}, 1, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = site.has_public_names ? between(200, 250) : 70;
    Problem p =
        problem(routine, {{"n", n}, {"jobvl", int(Job::vectors)}, {"jobvr", int(Job::vectors)}});
    p["a"].fill(hard.uniform(n, n));
    expect_solution(p, by_mgpu(p), 0);
    return true;
  });
}

MGPU_TEST_AT_ALL_SITES(GeneralEigenPropertyTest);

} // namespace
} // namespace mgpu::test

// Norms, rotations and quotients of numbers from the whole range.
#include "tests/support/property.hpp"

namespace mgpu::test {
namespace {

Full as_full(Wide x) {
  return {1, 1, [&](Int, Int) { return x; }};
}

class ScalarPropertyTest : public PropertyAtSite {
protected:
  // Its parts may be far apart in size.
  Wide any_number(HardMatrices &hard) {
    const Full parts = hard.scaled(hard.uniform(2, 1), Structure::general);
    return between(0, 1) == 0 ? parts(0) : Wide(parts(0).real(), parts(1).imag());
  }

  static void expect_all_digits(const Problem &p, const Full &ours, const Full &netlibs,
                                const HardMatrices &hard) {
    EXPECT_TRUE(is_within(p, ours, netlibs, netlibs.magnitudes(hard.tiny)));
  }
};

TEST_P(ScalarPropertyTest, NormsMatchNetlib) {
  for_cases({"nrm2", "lange"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Int m = order(), n = order();
    Problem p = problem(routine, {{"m", m}, {"n", n}, {"incx", 1}});
    const Full a = p.has("a") ? hard.any(m, n, Structure::general) : hard.uniform(n, 1);
    Array &array = p[p.has("a") ? "a" : "x"];
    array.fill(hard.scaled(a, Structure::general));
    // The Frobenius norm of LAPACK 3.11 can be wrong where a sum of squares passes its thresholds.
    long double squares = 0;
    array.for_each([&](Int i, Int j) { squares += std::norm(array(i, j)); });
    const bool is_frobenius = p.has("norm") && p.get<Norm>("norm") == Norm::frobenius;
    const Full norm = as_full(is_frobenius ? std::sqrt(squares) : wide(by_netlib(p).outcome));
    if (!(norm.largest() < hard.huge / 2))
      return false;
    expect_all_digits(p, as_full(wide(solved(p).outcome)), norm, hard);
    return true;
  });
}

TEST_P(ScalarPropertyTest, RotationsMatchNetlib) {
  for_cases({"rotg"}, 16, [&](const Routine &routine, HardMatrices &hard) {
    Problem p = problem(routine);
    // The first has a subnormal a, and a cosine that is normal.
    p["a"].set(0, 0, round == 0 ? Wide(3, 1) * hard.tiny * hard.epsilon : any_number(hard));
    p["b"].set(0, 0, round == 0 ? std::sqrt(hard.tiny) : any_number(hard));
    const Problem netlibs = by_netlib(p);
    // Netlib divides by r, even if that is subnormal.
    if (const long double r = std::abs(netlibs["a"](0)); !(hard.tiny <= r && r < hard.huge / 2))
      return false;
    const Problem after = solved(p);
    for (const char *name : {"a", "c", "s"})
      expect_all_digits(p, Full(after[name]), Full(netlibs[name]), hard);
    return true;
  });
}

// Against the exact quotient, since Netlib's is its compiler's.
TEST_P(ScalarPropertyTest, QuotientsHaveAllTheirDigits) {
  for_cases({"trsv", "gesv"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    Problem p = problem(routine, {{"n", 1},
                                  {"nrhs", 1},
                                  {"incx", 1},
                                  {"trans", int(Transpose::none)},
                                  {"diag", int(Diagonal::non_unit)}});
    const char *const x = p.has("x") ? "x" : "b";
    p["a"].set(0, 0, any_number(hard));
    p[x].set(0, 0, any_number(hard));
    const Full exact = as_full(p[x](0) / p["a"](0));
    if (!(exact.largest() < hard.huge / 2))
      return false;
    expect_all_digits(p, Full(solved(p)[x]), exact, hard);
    return true;
  });
}

MGPU_TEST_AT_ALL_SITES(ScalarPropertyTest);

} // namespace
} // namespace mgpu::test

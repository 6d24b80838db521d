// LU, Cholesky, their solves and the inverses, in each storage, on hard matrices. The bounds hold
// element by element (Higham, Accuracy and Stability of Numerical Algorithms), so no scaling hides
// a small element. Adding `tiny` to a magnitude allows for gradual underflow, and for no more.
#include "tests/support/property.hpp"

namespace mgpu::test {
namespace {

bool is_definite(const Problem &p) { return p.routine->key[0] == 'p'; }
const char *name_of_matrix(const Problem &p) { return p.has("ab") ? "ab" : "a"; }

// The matrix, or its factors as they are stored.
Full stored_matrix(const Problem &p) {
  if (!p.has("d"))
    return is_definite(p) ? hermitian(p[name_of_matrix(p)]) : Full(p[name_of_matrix(p)]);
  const bool is_upper = p.has("uplo") && p.get<Triangle>("uplo") == Triangle::upper;
  const Full a(p.get("n"), p.get("n"), [&](Int i, Int j) {
    if (i == j)
      return p["d"](i);
    if (i == j + 1)
      return p[is_definite(p) ? "e" : "dl"](j);
    if (i + 1 == j)
      return is_definite(p) ? std::conj(p["e"](i)) : p["du"](i);
    return i + 2 == j && p.has("du2") ? p["du2"](i) : 0;
  });
  return is_upper ? a.under(Transpose::plain) : a;
}

// Stores what fits the routine's band.
void store_matrix(Problem &p, const Full &a) {
  const auto store_diagonal = [&](const char *name, Int down, Int right) {
    if (p.has(name))
      p[name].fill([&](Int k, Int) { return a(k + down, k + right); });
  };
  store_diagonal("d", 0, 0);
  store_diagonal("e", 1, 0);
  store_diagonal("dl", 1, 0);
  store_diagonal("du", 0, 1);
  if (p.has("du2"))
    p["du2"].fill([](Int, Int) { return 0; });
  const Int above = p.has("ku") ? p.get("ku") : unbounded;
  if (!p.has("d"))
    p[name_of_matrix(p)].fill([&](Int i, Int j) { return j - i > above ? 0 : a(i, j); });
}

// The matrix is the permutation times the triangles.
struct Factorisation {
  Full permutation;
  std::vector<Full> triangles;

  explicit Factorisation(const Problem &p) : permutation(identity(p.get(p.has("m") ? "m" : "n"))) {
    const Full a = stored_matrix(p);
    const Int count = min(a.rows, a.cols);
    const bool is_cholesky = is_definite(p) && !p.has("d");
    Full l(a.rows, count, [&](Int i, Int j) {
      return i < j ? 0 : i > j || is_cholesky ? a(i, j) : 1;
    });
    if (p.routine->key[0] == 't')
      triangles = {a};
    else if (is_cholesky)
      triangles = {l, l.adjoint()};
    else if (is_definite(p))
      triangles = {l, diagonal(count, [&](Int k) { return a(k, k); }), l.adjoint()};
    if (!triangles.empty())
      return;
    for (Int k = 0; k < count; ++k) {
      const Int other = std::clamp(Int(p["ipiv"](k).real()) - 1, k, a.rows - 1);
      for (Int i = 0; i < a.rows; ++i)
        std::swap(permutation.at(i, k), permutation.at(i, other));
      for (Int j = 0; j < k && !p.has("a"); ++j) // a band's multipliers stay where they were made
        std::swap(l.at(k, j), l.at(other, j));
    }
    triangles = {l, Full(count, a.cols, [&](Int i, Int j) { return i <= j ? a(i, j) : 0; })};
  }

  Int first_zero_pivot() const {
    for (Int k = 0; k < triangles.back().rows; ++k)
      if (triangles.back()(k, k) == Wide(0))
        return k + 1;
    return 0;
  }
};

// By substitution. For the comparison matrix, in which nothing cancels, the result bounds every
// number that a substitution can make.
Full inverse_of(const Full &t, bool compares) {
  const Int n = t.rows;
  bool is_lower = true;
  for (Int j = 0; j < n; ++j)
    for (Int i = 0; i < j; ++i)
      is_lower = is_lower && t(i, j) == Wide(0);
  if (!is_lower)
    return inverse_of(t.adjoint(), compares).adjoint();
  const Full l = compares ? t.magnitudes() : t;
  Full x = identity(n);
  for (Int j = 0; j < n; ++j)
    for (Int i = j; i < n; ++i) {
      for (Int k = j; k < i; ++k)
        x.at(i, j) += (compares ? l(i, k) : -l(i, k)) * x(k, j);
      x.at(i, j) /= l(i, i);
    }
  return x;
}

// The product of some matrices, and the unit of its rounding errors.
struct BoundedProduct {
  Full value, unit;

  BoundedProduct(const std::vector<Full> &factors, long double tiny)
      : value(factors.back()), unit(value.magnitudes(tiny)) {
    for (size_t k = factors.size() - 1; k-- > 0;) {
      value = factors[k] * value;
      unit = (factors[k].magnitudes(tiny) * unit).magnitudes(tiny);
    }
  }
};

class SolverPropertyTest : public PropertyAtSite {
protected:
  // The routine that factors for this one, or the routine itself, on a hard matrix.
  Problem factoring(const Routine &routine, HardMatrices &hard) {
    const Int n = order(), m = routine.is({"getrf"}) && between(0, 2) == 0 ? order() : n;
    const std::string name = routine.name.substr(0, 3) + "trf";
    const auto found = std::ranges::find(catalogue(), name, &Routine::name);
    const auto width = [&] { return one_of({0, 1, 2, between(0, n - 1)}); };
    Problem p = problem(
        found == catalogue().end() ? routine : *found,
        {{"m", m}, {"n", n}, {"kl", width()}, {"ku", width()}, {"kd", width()}, {"nrhs", 2}});
    const Structure structure = is_definite(p) ? Structure::definite : Structure::general;
    store_matrix(p, hard.scaled(hard.any(m, n, structure), structure));
    return p;
  }

  // A problem of the routine, with the options and the arrays of another.
  Problem continued(const Routine &routine, const Problem &from) {
    std::map<std::string, double> given{{"nrhs", between(1, 5)}};
    for (const char *name : {"n", "kl", "ku", "kd", "uplo", "diag"})
      if (from.has(name))
        given[name] = from.get(name);
    Problem p = problem(routine, given);
    for (auto &[name, array] : p.arrays)
      if (from.arrays.contains(name) && name != "b" && !is_workspace(name))
        array.fill(from[name]);
    return p;
  }

  static bool has_room(const Problem &factored, const HardMatrices &hard) {
    const BoundedProduct product(Factorisation(factored).triangles, hard.tiny);
    return (factored.outcome.re == 0 || !is_definite(factored)) &&
           product.unit.largest() < hard.huge / 4;
  }

  // Returns whether there are factors to solve with.
  static bool expect_factors(const Problem &p, const Problem &after, const HardMatrices &hard) {
    const Full a = stored_matrix(p);
    if (is_definite(p) && after.outcome.re != 0) {
      const long double error = 8 * (a.rows + 4) * hard.epsilon;
      Problem weaker = p;
      store_matrix(weaker,
                   a + diagonal(a.rows, [&](Int k) { return -error * (a(k, k) + hard.tiny); }));
      EXPECT_GT(by_netlib(weaker).outcome.re, 0) << "it refused " << after.describe();
      return false;
    }
    const Factorisation f(after);
    const BoundedProduct product(f.triangles, hard.tiny);
    EXPECT_TRUE(is_within(after, product.value, f.permutation.adjoint() * a, product.unit));
    EXPECT_EQ(after.outcome.re, f.first_zero_pivot()) << after.describe();
    if (!is_definite(p)) // pivots are the largest by |re| + |im|
      EXPECT_LE(f.triangles[0].largest(), (hard.is_complex ? std::sqrt(2) : 1) + 4 * hard.epsilon);
    return after.outcome.re == 0;
  }

  // The system as triangles[0] triangles[1] ... x = b, with its permutation moved to x or b.
  struct System {
    std::vector<Full> triangles;
    Full x, b;

    System(const Factorisation &f, const Problem &p, const Problem &after)
        : triangles(f.triangles), x(after["b"]), b(p["b"]) {
      const Transpose transpose = p.has("trans") ? p.get<Transpose>("trans") : Transpose::none;
      Full &permuted = transpose == Transpose::none ? b : x;
      permuted = f.permutation.adjoint() * permuted;
      if (transpose != Transpose::none)
        std::ranges::reverse(triangles);
      for (Full &triangle : triangles)
        triangle = triangle.under(transpose);
    }

    bool may_overflow(const HardMatrices &hard) const {
      Full bound = b.magnitudes(hard.tiny);
      for (const Full &triangle : triangles) {
        bound = (inverse_of(triangle, true) * bound).magnitudes(hard.tiny);
        if (!((bound + triangle.magnitudes() * bound).largest() < hard.huge / 4))
          return true;
      }
      return false;
    }

    testing::AssertionResult is_solved(const Problem &p, const HardMatrices &hard) const {
      std::vector<Full> all = triangles;
      all.push_back(x);
      const BoundedProduct product(all, hard.tiny);
      return is_within(p, product.value, b, product.unit);
    }
  };

  // Of the matrix's size, or of any.
  void store_right_sides(Problem &p, const Full &a, HardMatrices &hard) {
    const Full b = hard.scaled(hard.uniform(a.rows, p.get("nrhs")), Structure::general);
    const Transpose transpose = p.has("trans") ? p.get<Transpose>("trans") : Transpose::none;
    p["b"].fill(between(0, 1) == 0 ? b : a.under(transpose) * hard.uniform(b.rows, b.cols));
  }
};

TEST_P(SolverPropertyTest, FactorsGiveEachElementBack) {
  for_cases({"getrf", "gbtrf", "gttrf", "potrf", "pbtrf", "pttrf"}, 8,
            [&](const Routine &routine, HardMatrices &hard) {
              const Problem p = factoring(routine, hard);
              if (!has_room(by_netlib(p), hard))
                return false;
              expect_factors(p, solved(p), hard);
              return true;
            });
}

TEST_P(SolverPropertyTest, SolvesFromNetlibsFactorsSatisfyEachEquation) {
  for_cases({"getrs", "gbtrs", "gttrs", "potrs", "pbtrs", "pttrs", "pttrs_of_half", "trtrs"}, 4,
            [&](const Routine &routine, HardMatrices &hard) {
              const Problem given = factoring(routine, hard), factored = by_netlib(given);
              if (factored.outcome.re != 0)
                return false;
              Problem p = continued(routine, factored);
              store_right_sides(p, stored_matrix(given), hard);
              const Factorisation f(p);
              const System netlibs(f, p, by_netlib(p));
              if (netlibs.may_overflow(hard) || !netlibs.is_solved(p, hard))
                return false;
              const Problem after = solved(p);
              EXPECT_EQ(after.outcome.re, 0);
              EXPECT_TRUE(System(f, p, after).is_solved(p, hard));
              return true;
            });
}

TEST_P(SolverPropertyTest, DriversSatisfyEachEquation) {
  for_cases({"gesv", "gbsv", "gtsv", "posv", "pbsv", "ptsv"}, 4,
            [&](const Routine &routine, HardMatrices &hard) {
              const Problem given = factoring(routine, hard), factored = by_netlib(given);
              Problem p = continued(routine, given);
              store_right_sides(p, stored_matrix(given), hard);
              if (!has_room(factored, hard) ||
                  System(Factorisation(factored), p, p).may_overflow(hard))
                return false;
              const Problem after = solved(p);
              const Problem ours = routine.is({"gtsv"}) ? by_mgpu(given) : after; // it keeps no L
              EXPECT_EQ(after.outcome, ours.outcome);
              if (!expect_factors(given, ours, hard))
                return true;
              // The last pivots of a singular matrix are noise, and may be far below Netlib's.
              const System system(Factorisation(ours), p, after);
              if (system.may_overflow(hard))
                return false;
              EXPECT_TRUE(system.is_solved(p, hard));
              return true;
            });
}

// The error of a triangle's inverse X is at most epsilon |X| |T| |X|.
TEST_P(SolverPropertyTest, InversesMatchNetlibInEachElement) {
  for_cases({"getri", "potri", "trtri"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Problem given = factoring(routine, hard);
    const Problem factored = routine.is({"trtri"}) ? given : by_netlib(given);
    const Problem p = continued(routine, factored), netlibs = by_netlib(p);
    if (factored.outcome.re != 0 || netlibs.outcome.re != 0)
      return false;
    const Factorisation f(p);
    const Int n = p.get("n");
    Full size = f.permutation.adjoint(), unit = Full(n, n, [](Int, Int) { return 0; });
    for (const Full &t : f.triangles) {
      const Full exact = inverse_of(t, false), worst = inverse_of(t, true);
      const Full x(n, n, [&](Int i, Int j) {
        return std::abs(exact(i, j)) + n * hard.epsilon * worst(i, j) + hard.tiny;
      });
      const Full sums = (x * t.magnitudes()).magnitudes(hard.tiny);
      size = x * size;
      unit = (x * unit + sums * size).magnitudes(hard.tiny);
      if (!((x + sums + size).largest() < hard.huge / 4))
        return false;
    }
    if (!std::isfinite(stored_matrix(netlibs).largest()))
      return false;
    const Problem after = solved(p);
    EXPECT_EQ(after.outcome.re, 0);
    EXPECT_TRUE(is_within(p, stored_matrix(after), stored_matrix(netlibs), unit));
    return true;
  });
}

// a(2, 0) / a(0, 0) underflows, though nothing does in the factor.
TEST_P(SolverPropertyTest, CholeskyKeepsASmallElementUnderALargePivot) {
  for_cases({"potrf", "pbtrf"}, 1, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = max(3, site.fixed_size);
    Problem p = problem(routine, {{"n", n}, {"kd", 2}});
    const long double large = hard.huge / 256, small = two_to(hard.bottom / 3);
    Full a = diagonal(n, [&](Int k) { return k < 2 ? large * (k + 1) : 1; });
    a.at(1, 0) = a.at(0, 1) = large;
    a.at(2, 0) = a.at(0, 2) = small;
    store_matrix(p, a);
    EXPECT_TRUE(expect_factors(p, by_mgpu(p), hard));
    return true;
  });
}

MGPU_TEST_AT_ALL_SITES(SolverPropertyTest);

} // namespace
} // namespace mgpu::test

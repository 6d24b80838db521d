// QR and least squares on hard matrices. Each column keeps its digits, whatever the others' sizes.
#include "tests/support/property.hpp"

namespace mgpu::test {
namespace {

// The length of each column, plus `floor`.
Full column_lengths(const Full &a, long double floor) {
  return {a.cols, 1, [&](Int j, Int) {
            long double sum = 0;
            for (Int i = 0; i < a.rows; ++i)
              sum += std::norm(a(i, j));
            return std::sqrt(sum) + floor;
          }};
}

Full product_of_reflectors(const Problem &factored) {
  const Full a(factored["a"]), taus(factored["tau"]);
  Full q = identity(a.rows);
  for (Int k = 0; k < taus.rows; ++k) {
    const Full v(a.rows, 1, [&](Int i, Int) { return i < k ? 0 : i == k ? 1 : a(i, k); });
    q = q + q * v * diagonal(1, [&](Int) { return -taus(k); }) * v.adjoint();
  }
  return q;
}

// What Netlib's gels multiplies a matrix by.
long double gels_scale(const Full &a, const HardMatrices &hard) {
  const long double size = a.largest(), low = hard.tiny / hard.epsilon;
  return size == 0 ? 1 : std::clamp(size, low, 1 / low) / size;
}

class QrPropertyTest : public PropertyAtSite {
protected:
  static Full hard_matrix(Int rows, Int cols, HardMatrices &hard) {
    return hard.scaled(hard.any(rows, cols, Structure::general), Structure::general);
  }

  // With op(a) as the system's matrix.
  Problem least_squares(const Routine &routine, const Full &system, const Full &b) {
    const bool is_plain = between(0, 1) == 0;
    const Transpose adjoint =
        strchr("cz", routine.precision) ? Transpose::conjugate : Transpose::plain;
    const Full a = is_plain ? system : system.adjoint();
    Problem p = problem(routine, {{"m", a.rows},
                                  {"n", a.cols},
                                  {"nrhs", b.cols},
                                  {"trans", int(is_plain ? Transpose::none : adjoint)}});
    p["a"].fill(a);
    p["b"].fill([&](Int i, Int j) { return i < b.rows ? b(i, j) : 0; });
    return p;
  }

  static Full system_of(const Problem &p) { return Full(p["a"]).under(p.get<Transpose>("trans")); }
  static Full top_of_b(const Problem &p, Int rows) {
    return Full(p["b"]).block(0, 0, rows, p.get("nrhs"));
  }
};

TEST_P(QrPropertyTest, FactorsGiveEachColumnBack) {
  for_cases({"geqrf"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Int m = order(), n = order();
    Problem p = problem(routine, {{"m", m}, {"n", n}});
    p["a"].fill(hard_matrix(m, n, hard));
    const Full a(p["a"]), lengths = column_lengths(a, hard.tiny);
    if (!(lengths.largest() < hard.huge / 4) || !std::isfinite(Full(by_netlib(p)["a"]).largest()))
      return false;
    const Problem after = solved(p);
    const Full q = product_of_reflectors(after);
    const Full r(m, n, [&](Int i, Int j) { return i <= j ? after["a"](i, j) : 0; });
    EXPECT_TRUE(is_within(p, q * r, a, [&](Int, Int j) { return lengths(j); }));
    EXPECT_TRUE(is_within(p, q.adjoint() * q, identity(m), [](Int, Int) { return 1; }));
    return true;
  });
}

TEST_P(QrPropertyTest, ProductsWithQMatchNetlib) {
  for_cases({"orgqr", "ormqr"}, 4, [&](const Routine &routine, HardMatrices &hard) {
    const Int m = order(), k = between(1, m), n = routine.is({"orgqr"}) ? between(k, m) : order();
    const bool is_left = routine.is({"orgqr"}) || between(0, 1) == 0;
    const std::string geqrf = routine.precision + std::string("geqrf");
    Problem factored =
        problem(*std::ranges::find(catalogue(), geqrf, &Routine::name), {{"m", m}, {"n", k}});
    factored["a"].fill(hard_matrix(m, k, hard));
    factored = by_netlib(factored);
    Problem p = problem(routine, {{"m", is_left ? m : n},
                                  {"n", is_left ? n : m},
                                  {"k", k},
                                  {"side", int(is_left ? Side::left : Side::right)}});
    p["a"].fill([&](Int i, Int j) { return j < k ? factored["a"](i, j) : 0; });
    p["tau"].fill(factored["tau"]);
    const char *const result = p.has("c") ? "c" : "a";
    if (p.has("c"))
      p["c"].fill(hard_matrix(p.get("m"), p.get("n"), hard));
    const Full netlibs(by_netlib(p)[result]);
    const Full lengths = column_lengths(is_left ? netlibs : netlibs.adjoint(), hard.tiny);
    if (!(lengths.largest() < hard.huge / 4))
      return false;
    EXPECT_TRUE(is_within(p, Full(solved(p)[result]), netlibs,
                          [&](Int i, Int j) { return lengths(is_left ? j : i); }));
    return true;
  });
}

// The tall matrix has two well-conditioned blocks, and columns of any sizes. Each block of each
// right-hand side has a size of its own. Only underflow after Netlib's scaling may cost digits.
TEST_P(QrPropertyTest, GelsKeepsTheSmallElementsThatNetlibKeeps) {
  for_cases({"gels"}, 24, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = order(), m = n + between(0, 1) * between(1, 4), cut = between(0, n - 1);
    const auto block_of = [&](Int k) { return k < cut ? 0 : 1; };
    const Full model = hard.well_conditioned(m, n, Structure::general);
    const int span = hard.span(), offset = hard.position(span);
    const std::vector<int> exponents = hard.exponents(n, span);
    const auto column = [&](Int j) { return two_to(offset + exponents[j]); };
    const Full tall(m, n, [&](Int i, Int j) {
      return block_of(i) == block_of(j) ? model(i, j) * column(j) : 0;
    });
    const bool is_wide = between(0, 1) == 0;
    const Full ones(2, 2, [](Int, Int) { return 1; });
    const Full sizes = hard.scaled(ones, Structure::general), noise = hard.uniform(m, 2);
    const Full sides(is_wide ? n : m, 2,
                     [&](Int i, Int j) { return noise(i, j) * sizes(block_of(i), j); });
    const Problem p = least_squares(routine, is_wide ? tall.adjoint() : tall, sides);
    // A square matrix is factored as it is stored.
    if (m == n && is_wide == is_plain(p.get<Transpose>("trans")))
      return false;

    const Full a = system_of(p), b = top_of_b(p, a.rows);
    const long double of_a = gels_scale(a, hard), of_b = gels_scale(b, hard);
    const Full unit(a.cols, 2, [&](Int i, Int j) {
      long double least = INFINITY, most = 0, side = 0;
      for (Int k = 0; k < a.rows; ++k)
        if (block_of(k) == block_of(i)) {
          least = std::min(least, column(min(k, n - 1)));
          most = std::max(most, column(min(k, n - 1)));
          side = std::max(side, (std::abs(b(k, j)) + hard.tiny / of_b) / column(is_wide ? k : i));
        }
      const long double underflow = hard.tiny * std::max({1.0L, 1 / of_b, of_a / of_b});
      return side * (1 + hard.tiny / of_a / least) + underflow * (is_wide ? 1 : most / column(i));
    });
    const Problem netlibs = by_netlib(p);
    const Full x = top_of_b(netlibs, a.cols);
    const long double growth = std::max({1.0L, of_b / of_a, is_wide ? a.largest() * of_b : 1});
    if (netlibs.outcome.re != 0 ||
        two_to(offset - span) * std::min(1.0L, of_a) < 256 * hard.tiny * hard.epsilon ||
        !((x + unit).largest() * growth < hard.huge / 16))
      return false;
    const Problem after = solved(p);
    EXPECT_EQ(after.outcome.re, 0) << p.describe();
    EXPECT_TRUE(is_within(p, top_of_b(after, a.cols), x, unit));
    return true;
  });
}

TEST_P(QrPropertyTest, GelsIsBackwardStable) {
  for_cases({"gels"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Int m = order(), n = order();
    const Full size = diagonal(m, [scale = two_to(hard.position(0))](Int) { return scale; });
    const Full model = hard.any(m, n, Structure::general);
    const Problem p = least_squares(routine, size * model, size * hard.uniform(m, 2));
    const Full a = system_of(p), b = top_of_b(p, m);
    const auto is_solved = [&](const Problem &after) {
      const Full x = top_of_b(after, n), left = m > n ? a.adjoint() : identity(m);
      const long double norm = column_lengths(a, 0).largest(),
                        lengths = column_lengths(x, 0).largest();
      const long double unit =
          (norm * lengths + column_lengths(b, 0).largest()) * (m > n ? norm : 1);
      return is_within(p, left * (a * x), left * b, [&](Int, Int) { return unit; });
    };
    const Problem netlibs = by_netlib(p);
    if (a.largest() == 0 || netlibs.outcome.re != 0 || !is_solved(netlibs))
      return false;
    // Rounding decides whether a singular matrix gets an info, or a solution that overflows.
    const auto is_singular = [&](const Problem &after) {
      const Full r(after["a"]);
      for (Int k = 0; k < min(m, n); ++k)
        if (std::abs(r(k, k)) <=
            8 * (p.order() + 4) * hard.epsilon * a.largest() * gels_scale(a, hard))
          return true;
      return top_of_b(after, n).largest() * a.largest() * 8 * (p.order() + 4) * hard.epsilon >=
             b.largest();
    };
    const Problem after = solved(p);
    if (is_singular(netlibs) &&
        (after.outcome.re > 0 || !std::isfinite(top_of_b(after, n).largest())))
      return false;
    EXPECT_EQ(after.outcome.re, 0) << p.describe();
    EXPECT_TRUE(is_solved(after));
    return true;
  });
}

TEST_P(QrPropertyTest, GelsSolvesADiagonalSystemFarFromTheEndsOfTheRange) {
  for_cases({"gels"}, 1, [&](const Routine &routine, HardMatrices &hard) {
    const long double large = hard.digits == FLT_MANT_DIG ? 1e14 : 1e145;
    const Full a = diagonal(2, [&](Int k) { return k == 0 ? large : 1; });
    const Problem p = least_squares(routine, a, {2, 1, [&](Int, Int) { return large / 100; }});
    const Full x(2, 1, [&](Int k, Int) { return large / 100 / a(k, k); });
    const Problem after = solved(p);
    EXPECT_EQ(after.outcome.re, 0);
    EXPECT_TRUE(is_within(p, Full(after["b"]), x, x));
    return true;
  });
}

MGPU_TEST_AT_ALL_SITES(QrPropertyTest);

} // namespace
} // namespace mgpu::test

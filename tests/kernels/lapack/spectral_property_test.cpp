// Eigenvalues and singular values of hard matrices: the iterations converge, and small values keep
// the digits that Netlib gives them.
#include "tests/support/property.hpp"

namespace mgpu::test {
namespace {

Full values_of(const Problem &p) { return Full(p[p.has("w") ? "w" : "s"]); }
Structure structure_for(const Routine &routine) {
  return routine.is({SVD_ROUTINES}) ? Structure::general : Structure::hermitian;
}
Full times_two_to(int exponent, const Full &a) {
  return {a.rows, a.cols, [&](Int i, Int j) { return a(i, j) * two_to(exponent); }};
}

// The size of the values that lose digits to underflow, in the result or after Netlib's scaling.
long double underflow_level(const Problem &p, const HardMatrices &hard) {
  const long double high =
      p.has("w") ? std::sqrt(hard.epsilon / hard.tiny) : hard.epsilon / std::sqrt(hard.tiny);
  return hard.tiny * std::max(1.0L, Full(p["a"]).largest() / high);
}

// Netlib's iteration drops elements of a few times order^2 that level, outright.
long double bdsqr_floor(const Problem &p, const HardMatrices &hard) {
  return p.order() * underflow_level(p, hard) / hard.epsilon;
}

// The singular values of a bidiagonal matrix, by Sturm counts on Golub and Kahan's tridiagonal
// form. Netlib's are too coarse to judge by: in double precision its tolerance alone is 49 epsilon.
Full by_bisection(const Full &b) {
  const long double top = 2 * b.largest();
  const auto value = [&](Int place, Int) {
    long double low = top * two_to(-4096), high = top;
    for (int step = 0; step < 72 && top > 0; ++step) {
      const long double x = std::sqrt(low * high);
      long double pivot = -x;
      Int above = 0;
      for (Int k = 0; k + 1 < 2 * b.rows; ++k) {
        const long double element = b(k / 2, (k + 1) / 2).real();
        pivot = -x - (element == 0 ? 0 : element * element / pivot);
        above += pivot >= 0 ? 1 : 0;
      }
      (above > place ? low : high) = x;
    }
    return high;
  };
  return {b.rows, 1, value};
}

class SpectralPropertyTest : public PropertyAtSite {
protected:
  // Half of them with vectors.
  Problem on(const Routine &routine, const Full &a, std::map<std::string, double> given = {}) {
    const bool wants_vectors = between(0, 1) == 0;
    const int job = int(wants_vectors ? one_of({Job::all, Job::some}) : Job::none);
    given.insert(
        {{"m", a.rows},
         {"n", a.cols},
         {"jobu", job},
         {"jobvt", job},
         {"jobz", routine.is({"gesdd"}) ? job : int(wants_vectors ? Job::vectors : Job::none)}});
    Problem p = problem(routine, given);
    p["a"].fill(a);
    return p;
  }

  enum class Accuracy : uint8_t { normwise, each_value, each_value_and_vector };

  bool matches_netlib(const Problem &p, const HardMatrices &hard, Accuracy accuracy,
                      long double floor = 0) {
    Problem netlibs = p;
    // Netlib keeps small singular values best with vectors, and small eigenvalues without.
    if (accuracy != Accuracy::normwise)
      netlibs.set(p.has("jobu") ? "jobu" : "jobz", p.has("jobu") ? Job::overwrite : Job::none);
    netlibs = by_netlib(netlibs);
    return netlibs.outcome.re == 0 && has_values(p, values_of(netlibs), hard, accuracy, floor);
  }

  bool has_values(const Problem &p, const Full &expected, const HardMatrices &hard,
                  Accuracy accuracy, long double floor) {
    const long double norm = expected.largest();
    if (!(norm < hard.huge / 2))
      return false;
    const Problem after = solved(p);
    EXPECT_EQ(after.outcome.re, 0) << p.describe();
    const Full own = expected.magnitudes(floor + underflow_level(p, hard));
    const Full all(own.rows, 1, [&](Int, Int) { return norm + hard.tiny; });
    EXPECT_TRUE(
        is_within(p, values_of(after), expected, accuracy == Accuracy::normwise ? all : own));
    if (p.get<Job>(p.has("jobz") ? "jobz" : "jobu") != Job::none)
      expect_vectors(p, after, accuracy == Accuracy::each_value_and_vector ? own : all);
    return true;
  }

private:
  static void expect_vectors(const Problem &p, const Problem &after, const Full &units) {
    const Int count = units.rows;
    const bool is_svd = p.has("s");
    const Full a = is_svd ? Full(p["a"]) : hermitian(p["a"]);
    const Full u(a.rows, count, after[is_svd ? "u" : "a"]);
    const Full v = is_svd ? Full(count, a.cols, after["vt"]).adjoint() : u;
    EXPECT_TRUE(is_within(p, a * v, u * diagonal(count, values_of(after)),
                          [&](Int, Int j) { return units(j); }));
    for (const Full &q : {u, v})
      EXPECT_TRUE(is_within(p, q.adjoint() * q, identity(count), [](Int, Int) { return 1; }));
  }
};

TEST_P(SpectralPropertyTest, HardMatricesConvergeAtAnyScale) {
  for_cases({"syev", SVD_ROUTINES}, 16, [&](const Routine &routine, HardMatrices &hard) {
    const Structure structure = structure_for(routine);
    const Int n = order(), m = routine.is({SVD_ROUTINES}) && between(0, 1) == 0 ? order() : n;
    const Full a = hard.any(m, n, structure);
    const Full scaled =
        between(0, 1) == 0 ? hard.scaled(a, structure) : times_two_to(hard.position(0), a);
    return matches_netlib(on(routine, scaled), hard, Accuracy::normwise);
  });
}

// Where the link knows that order, a thread has methods of its own.
TEST_P(SpectralPropertyTest, HardMatricesOfOrderThreeConverge) {
  for_cases({"syev", SVD_ROUTINES}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Full a = hard.any(3, 3, structure_for(routine));
    return matches_netlib(on(routine, times_two_to(hard.position(0), a)), hard, Accuracy::normwise);
  });
}

TEST_P(SpectralPropertyTest, ValuesThatAreEqualButForRoundingConverge) {
  for_cases({"syev", "gesvd"}, 24, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = round < 2 ? 2 : between(2, 4);
    Full a = hard.tight_cluster(n, n, structure_for(routine));
    if (round == 0) {
      a.data = {4.63, 17e-16, 17e-16, 4.629999999999999};
      a.at(1, 0) = routine.is({"gesvd"}) ? 0 : a(0, 1);
    } else if (n == 2 && round % 2 == 1 && routine.is({"gesvd"})) { // a scaled rotation
      const Full pair = hard.uniform(2, 1);
      a.data = {pair(0), pair(1), -std::conj(pair(1)), std::conj(pair(0))};
    }
    return matches_netlib(on(routine, a), hard, Accuracy::normwise);
  });
}

// The matrices on which divide and conquer deflates most, or has its closest roots. They have more
// than one panel, and an order that is no power of two.
TEST_P(SpectralPropertyTest, GluedAndMultipleValuesHaveOrthogonalVectors) {
  if (!site.launches_kernels)
    GTEST_SKIP() << "this site has no divide and conquer";
  for_cases({"syev"}, 5, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = site.has_public_names ? between(150, 300) : between(34, 45);
    const long double glue = hard.epsilon * two_to(between(0, hard.digits / 2));
    const Full a(n, n, [&](Int i, Int j) -> Wide {
      const bool is_beside = std::abs(i - j) == 1;
      switch (round % 5) {
      case 0: // Wilkinson's, glued
        return i == j ? std::abs(i % 11 - 5) : !is_beside ? 0 : max(i, j) % 11 == 0 ? glue : 1;
      case 1: // the Laplacian, whose halves have equal values
        return i == j ? 2 : is_beside ? -1 : 0;
      case 2:
        return i == j ? 1 : is_beside ? glue : 0;
      case 3: // of rank one
        return (1 + i % 3) * (1 + j % 3);
      default: // graded
        return i == j || is_beside ? two_to(-(i + j) * hard.digits / n) : 0;
      }
    });
    const Problem p = on(routine, a, {{"jobz", int(Job::vectors)}});
    const bool has_vectors = matches_netlib(p, hard, Accuracy::normwise);
    return has_vectors &&
           matches_netlib(on(routine, a, {{"jobz", int(Job::none)}}), hard, Accuracy::normwise);
  });
}

// A few clusters, each some hundred roundings wide, in which Jacobi's angles stay large.
TEST_P(SpectralPropertyTest, ClustersInAFullMatrixHaveAccurateVectors) {
  for_cases({"syev"}, 6, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = min(between(9, 25), site.largest_size);
    const Full v = hard.uniform(n, 1), spread = hard.uniform(n, 1);
    const Wide squares = (v.adjoint() * v)(0);
    const Full h(
        n, n, [&](Int i, Int j) { return Wide(i == j) - 2.0L * v(i) * std::conj(v(j)) / squares; });
    const Full a =
        h * diagonal(n, [&](Int k) { return 1 + k % 4 + 500 * hard.epsilon * spread(k).real(); }) *
        h;
    return matches_netlib(on(routine, a, {{"jobz", int(Job::vectors)}}), hard, Accuracy::normwise);
  });
}

TEST_P(SpectralPropertyTest, APartOfAHardSpectrumHasOrthogonalVectors) {
  for_cases({"syevx"}, 12, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = order();
    const Full model = round % 3 == 0 ? hard.tight_cluster(n, n, Structure::hermitian)
                                      : hard.any(n, n, Structure::hermitian);
    const Problem p = on(routine, times_two_to(hard.position(0), model),
                         {{"jobz", int(Job::vectors)}, {"range", int(Range::indices)}});
    const Full a = hermitian(p["a"]);
    const long double norm = a.largest() * n + hard.tiny;
    if (!(norm < hard.huge / 2))
      return false;
    const Problem after = by_mgpu(p);
    Problem all = p; // since Netlib's bisection gives up near underflow
    all.set("range", Range::all);
    all.set("jobz", Job::none);
    const Int count = p.get("iu") - p.get("il") + 1;
    const Full z(n, count, after["z"]), w(count, 1, after["w"]);
    const auto by_norm = [&](Int, Int) { return norm; };
    EXPECT_EQ(after.outcome.re, 0) << p.describe();
    EXPECT_TRUE(
        is_within(p, w, Full(by_netlib(all)["w"]).block(p.get("il") - 1, 0, count, 1), by_norm));
    EXPECT_TRUE(is_within(p, a * z, z * diagonal(count, w), by_norm));
    EXPECT_TRUE(is_within(p, z.adjoint() * z, identity(count), [](Int, Int) { return 1; }));
    return true;
  });
}

// Each block is well conditioned, and has a size of its own.
TEST_P(SpectralPropertyTest, SmallBlocksKeepTheirDigitsBesideLargeOnes) {
  for_cases({"syev", "gesvd"}, 12, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = max(3, order()), width = between(2, n - 1);
    const Full model = hard.well_conditioned(n, n, structure_for(routine));
    const int span = hard.span(), offset = hard.position(span);
    const std::vector<int> exponents = hard.exponents(divide_up(n, width), span);
    const Full a(n, n, [&](Int i, Int j) {
      return i / width == j / width ? model(i, j) * two_to(offset + exponents[i / width]) : 0;
    });
    const Problem p = on(routine, a);
    const long double floor = p.has("s") ? bdsqr_floor(p, hard) : 0;
    return matches_netlib(p, hard, Accuracy::each_value_and_vector, floor);
  });
}

// The elements of a bidiagonal matrix determine all its singular values to their own accuracy.
TEST_P(SpectralPropertyTest, BidiagonalMatricesKeepTheirSmallSingularValues) {
  for_cases({"gesvd"}, 12, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = order();
    const int span = between(0, one_of({hard.digits / 2, hard.digits, hard.top / 2}));
    const std::vector<int> exponents = hard.exponents(2 * n, span);
    const Full model = hard.uniform(n, n);
    const Full a = times_two_to(hard.position(span), {n, n, [&](Int i, Int j) {
                                                        return i == j || i + 1 == j
                                                                   ? model(i, j).real() *
                                                                         two_to(exponents[i + j])
                                                                   : 0;
                                                      }});
    const Problem p = on(routine, a);
    // Below that, the cosines of rotations underflow.
    const long double floor = bdsqr_floor(p, hard) + a.largest() * hard.tiny;
    return has_values(p, by_bisection(Full(p["a"])), hard, Accuracy::each_value, floor);
  });
}

// Its large elements are where Netlib's reduction starts. They fall off away from the diagonal too,
// so that no reflector mixes much of a large row into a small one.
TEST_P(SpectralPropertyTest, AGradedMatrixKeepsItsSmallEigenvalues) {
  for_cases({"syev"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = between(3, 4);
    const int step = between(4, hard.digits / 4), offset = hard.position(2 * n * step);
    const Triangle half = one_of({Triangle::upper, Triangle::lower});
    const Full model = hard.well_conditioned(n, n, Structure::hermitian);
    const Full a(n, n, [&](Int i, Int j) {
      const Int depth = half == Triangle::lower ? i + j : 2 * (n - 1) - i - j;
      return model(i, j) * two_to(offset - step * depth - 2 * std::abs(i - j));
    });
    return matches_netlib(on(routine, a, {{"uplo", int(half)}}), hard, Accuracy::each_value);
  });
}

// b is D B D for a well-conditioned B, and a is scaled so that D leaves the values alone.
TEST_P(SpectralPropertyTest, GeneralisedProblemsDoNotDependOnTheScalesOfTheUnknowns) {
  for_cases({"sygv"}, 8, [&](const Routine &routine, HardMatrices &hard) {
    const Int n = order(), type = between(1, 3), sign = type == 1 ? 1 : -1;
    const int span = hard.span(), of_b = hard.position(span), of_a = hard.position(span);
    const std::vector<int> exponents = hard.exponents(n, span / 2);
    const auto d = [&](int power, int offset = 0) {
      return diagonal(n, [&](Int k) { return two_to(power * exponents[k] + offset); });
    };
    const Full model = hard.any(n, n, Structure::hermitian);
    const int shift = type == 1 ? of_a : of_a - span, gain = shift - sign * of_b;
    Problem p = on(routine, d(sign, shift) * model * d(sign), {{"itype", type}});
    p["b"].fill(d(1, of_b) * hard.well_conditioned(n, n, Structure::definite) * d(1));
    // sygv does not scale a and b, so they and the values must be far from the ends of the range.
    const int highest = hard.top - 12, lowest = hard.bottom + hard.digits;
    if (model.largest() < 0.01 || max(max(of_a, of_b), gain) > highest ||
        min(min(of_a, of_b) - span, gain) < lowest)
      return false;
    const Problem netlibs = by_netlib(p), after = solved(p);
    const Full a = hermitian(p["a"]), b = hermitian(p["b"]), expected = values_of(netlibs);
    const long double norm = expected.largest();
    EXPECT_EQ(after.outcome.re, 0) << p.describe();
    EXPECT_TRUE(is_within(p, values_of(after), expected, [&](Int, Int) { return norm; }));
    if (p.get<Job>("jobz") == Job::none)
      return true;
    const Full z(n, n, after["a"]), w = diagonal(n, values_of(after));
    const Full left = type == 1 ? a * z : type == 2 ? a * b * z : b * a * z;
    const int power = type == 2 ? -1 : 1;
    const auto row = [&](Int i) { return std::pow(two_to(2 * exponents[i] + of_b), power / 2.0L); };
    EXPECT_TRUE(is_within(p, left, type == 1 ? b * z * w : z * w,
                          [&](Int i, Int) { return norm * row(i); }));
    EXPECT_TRUE(
        type == 3 ? is_within(p, z * z.adjoint(), b, [&](Int i, Int j) { return row(i) * row(j); })
                  : is_within(p, z.adjoint() * b * z, identity(n), [](Int, Int) { return 1; }));
    return true;
  });
}

MGPU_TEST_AT_ALL_SITES(SpectralPropertyTest);

} // namespace
} // namespace mgpu::test

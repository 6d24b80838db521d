#include "tests/support/fixture.hpp"

namespace mgpu::test {
namespace {

template <class T> struct Factors {
  Dense<T> lu;
  std::vector<int> pivots;
  int info = 0;
};

template <class T> Factors<T> factor_by_netlib(const Dense<T> &a) {
  Factors<T> f{a.in_layout(Layout::col_major), std::vector<int>(std::min(a.rows, a.cols))};
  netlib<T>("", "getrf_", &a.rows, &a.cols, f.lu.data.data(), &f.lu.ld, f.pivots.data(), &f.info);
  f.lu = Dense<T>(a).fill(f.lu);
  return f;
}

template <class T> bool pivots_in_range(const Factors<T> &f) {
  for (int k = 0; k < int(f.pivots.size()); ++k)
    if (f.pivots[k] <= k || f.pivots[k] > f.lu.rows)
      return false;
  return true;
}

// Each element of P A - L U is within the rounding error bound, and no multiplier is too large.
template <class T> testing::AssertionResult are_factors_of(const Factors<T> &f, Dense<T> a) {
  if (!pivots_in_range(f) || !f.lu.padding_is_untouched())
    return testing::AssertionFailure() << "a pivot is out of range, or the padding was written";
  const int steps = int(f.pivots.size());
  for (int k = 0; k < steps; ++k)
    for (int j = 0; j < a.cols; ++j)
      std::swap(a(k, j), a(f.pivots[k] - 1, j));
  const double largest_multiplier = (is_complex<T> ? std::sqrt(2.0) : 1) + 8 * epsilon<T>;
  const long double underflow = std::numeric_limits<Real<T>>::denorm_min();
  const auto size = [](Wide x) { return std::abs(x.real()) + std::abs(x.imag()); };
  for (int j = 0; j < a.cols; ++j)
    for (int i = 0; i < a.rows; ++i) {
      Wide sum = 0;
      long double terms = 0;
      for (int p = 0; p <= std::min(i, j); ++p) {
        const Wide term = (p == i ? Wide(1) : wide(f.lu(i, p))) * wide(f.lu(p, j));
        sum += term;
        terms += size(term);
      }
      if (!(size(sum - wide(a(i, j))) <= 2 * (steps + 4) * (epsilon<T> * terms + underflow)) ||
          (i > j && !(std::abs(wide(f.lu(i, j))) <= largest_multiplier)))
        return testing::AssertionFailure()
               << "wrong at (" << i << ", " << j << ") of " << a.rows << " x " << a.cols;
    }
  return testing::AssertionSuccess();
}

// The backward error of each column of x, as LAPACK's own tests measure it.
template <class T>
testing::AssertionResult solves(const Dense<T> &x, Transpose op, const Dense<T> &a,
                                const Dense<T> &b) {
  const int n = a.rows;
  for (int j = 0; j < b.cols; ++j) {
    long double residual = 0, x_norm = 0, a_norm = 0;
    for (int i = 0; i < n; ++i) {
      Wide sum = -wide(b(i, j));
      long double row_norm = 0;
      for (int p = 0; p < n; ++p) {
        const Wide element = wide(op == Transpose::none ? a(i, p) : a(p, i));
        sum += (op == Transpose::conjugate ? std::conj(element) : element) * wide(x(p, j));
        row_norm += std::abs(element.real()) + std::abs(element.imag());
      }
      residual += std::abs(sum);
      x_norm += std::abs(wide(x(i, j)));
      a_norm = std::max(a_norm, row_norm);
    }
    if (!(residual <= 15 * epsilon<T> * a_norm * x_norm))
      return testing::AssertionFailure() << "column " << j << " of order " << n << " is wrong";
  }
  if (!x.padding_is_untouched())
    return testing::AssertionFailure() << "the padding was written";
  return testing::AssertionSuccess();
}

class LuTest : public AtSite {
protected:
  void SetUp() override {
    AtSite::SetUp();
    if (!site.has_lu)
      GTEST_SKIP() << "this site has no LU";
  }

  template <class T> Dense<T> any_matrix(int least) {
    const Layout order = layout();
    const int m = size(least);
    return matrix<T>(order, m, size(least));
  }

  template <class T> Factors<T> factor(const Dense<T> &a) {
    const auto lu = place(a.data);
    const auto pivots = place(std::vector<int>(std::min(a.rows, a.cols), -1));
    Factors<T> f{a, {}};
    f.info = site.run(GetrfCall<T>{a.layout, a.rows, a.cols, lu.get(), a.ld, pivots.get()});
    f.lu.data = lu.values();
    f.pivots = pivots.values();
    return f;
  }

  // Overwrites b with the solution.
  template <class T> Factors<T> gesv(const Dense<T> &a, Dense<T> &b) {
    const auto lu = place(a.data), x = place(b.data);
    const auto pivots = place(std::vector<int>(a.rows, -1));
    Factors<T> f{a, {}};
    f.info = site.run(
        GesvCall<T>{a.layout, a.rows, b.cols, lu.get(), a.ld, pivots.get(), x.get(), b.ld});
    f.lu.data = lu.values();
    f.pivots = pivots.values();
    b.data = x.values();
    return f;
  }

  template <class T> void expect_netlibs_factors(const Dense<T> &a) {
    const Factors<T> ours = factor(a), netlibs = factor_by_netlib(a);
    EXPECT_EQ(ours.info, netlibs.info);
    EXPECT_TRUE(are_factors_of(ours, a));
    // In single precision, rounding decides between the near ties of a large matrix.
    if (sizeof(Real<T>) == 8 || ours.pivots.size() <= 8)
      EXPECT_EQ(ours.pivots, netlibs.pivots);
  }
};

TEST_P(LuTest, GetrfMatchesNetlib) {
  in_each_precision(12, [&]<class T>() { expect_netlibs_factors(any_matrix<T>(0)); });
}

// Past one block of threads, and past all that a GPU keeps resident.
TEST_P(LuTest, GetrfMatchesNetlibOnTallMatrices) {
  in_each_precision(3, [&]<class T>() {
    const bool is_quick = site.largest_size > 500;
    const int rows[] = {300, is_quick ? 70000 : 900, 4400};
    const int cols = round == 2 && !is_quick ? 3 : 35;
    expect_netlibs_factors(matrix<T>(layout(), rows[round], std::min(site.largest_size, cols)));
  });
}

TEST_P(LuTest, GetrfReportsTheFirstZeroPivotAndGoesOn) {
  in_each_precision(4, [&]<class T>() {
    Dense<T> a = any_matrix<T>(2);
    const int steps = std::min(a.rows, a.cols), zero = between(0, steps - 2);
    for (int i = 0; i < a.rows; ++i)
      a(i, zero) = a(i, steps - 1) = T(0);
    const Factors<T> f = factor(a);
    EXPECT_EQ(f.info, zero + 1);
    EXPECT_TRUE(are_factors_of(f, a));
  });
}

TEST_P(LuTest, GetrfTakesTheFirstOfEqualPivots) {
  in_each_precision(4, [&]<class T>() {
    const Factors<T> f = factor(any_matrix<T>(3).fill([](int, int) { return T(1); }));
    EXPECT_EQ(f.info, 2);
    for (int k = 0; k < int(f.pivots.size()); ++k)
      ASSERT_EQ(f.pivots[k], k + 1);
  });
}

TEST_P(LuTest, GetrfTakesTheFirstNanAndKeepsPivotsInRange) {
  in_each_precision(4, [&]<class T>() {
    Dense<T> a = any_matrix<T>(3);
    const int first_nan = between(1, a.rows - 2);
    a(0, 0) = number<T>(INFINITY);
    a(first_nan, 0) = a(a.rows - 1, 0) = not_a_number<T>;
    const Factors<T> f = factor(a);
    EXPECT_EQ(f.pivots[0], first_nan + 1);
    EXPECT_TRUE(pivots_in_range(f));
  });
}

TEST_P(LuTest, GetrfSurvivesSubnormalAndHugePivots) {
  in_each_precision(4, [&]<class T>() {
    using Range = std::numeric_limits<Real<T>>;
    Dense<T> a = any_matrix<T>(2);
    for (int i = 0; i < a.rows; ++i)
      a(i, 0) = a(i, 0) * (round % 2 == 0 ? Range::min() / 64 : Range::max() / 2);
    const Factors<T> f = factor(a);
    EXPECT_EQ(f.info, 0);
    EXPECT_TRUE(are_factors_of(f, a));
  });
}

TEST_P(LuTest, GetrfGivesTheSameBitsTwice) {
  in_each_precision(1, [&]<class T>() {
    const Dense<T> a = any_matrix<T>(1);
    const auto [first, second] = twice([&] { return factor(a).lu.data; });
    EXPECT_TRUE(same_bits(first, second));
  });
}

TEST_P(LuTest, GetrsSolvesWithNetlibsFactors) {
  in_each_precision(12, [&]<class T>() {
    const Layout order = layout();
    const Transpose op = transpose();
    const int n = size();
    const Dense<T> a = matrix<T>(order, n, n);
    const Dense<T> b = matrix<T>(order, n, one_of({1, std::min(size(), 20)}));
    const Factors<T> f = factor_by_netlib(a);
    const auto lu = place(f.lu.data), placed_b = place(b.data);
    const auto pivots = place(f.pivots);
    EXPECT_EQ(site.run(GetrsCall<T>{order, op, n, b.cols, lu.get(), a.ld, pivots.get(),
                                    placed_b.get(), b.ld}),
              0);
    Dense<T> x = b;
    x.data = placed_b.values();
    EXPECT_TRUE(solves(x, op, a, b));
    EXPECT_TRUE(same_bits(lu.values(), f.lu.data));
  });
}

TEST_P(LuTest, GesvFactorsAndSolves) {
  in_each_precision(8, [&]<class T>() {
    const Layout order = layout();
    const int n = size();
    const Dense<T> a = matrix<T>(order, n, n), b = matrix<T>(order, n, between(0, 5));
    Dense<T> x = b;
    const Factors<T> f = gesv(a, x);
    EXPECT_EQ(f.info, 0);
    EXPECT_TRUE(are_factors_of(f, a));
    EXPECT_TRUE(solves(x, Transpose::none, a, b));
  });
}

TEST_P(LuTest, GesvSolvesAtBothEndsOfTheRange) {
  in_each_precision(2, [&]<class T>() {
    using Range = std::numeric_limits<Real<T>>;
    const Real<T> scale = round == 0 ? Range::min() / 16 : Range::max() / 4 * 3;
    const auto diagonal = [&](int i, int j) { return i == j ? number<T>(1, 1) * scale : T(0); };
    Dense<T> a(layout(), 10, 10), x = a.fill(diagonal);
    EXPECT_EQ(gesv(a, x).info, 0);
    EXPECT_TRUE(close(x, a.fill([](int i, int j) { return T(i == j); }), 4 * epsilon<T>));
  });
}

TEST_P(LuTest, GesvLeavesBAloneWhenSingular) {
  in_each_precision(4, [&]<class T>() {
    const Layout order = layout();
    const int n = size(1), zero = between(0, n - 1);
    Dense<T> a = matrix<T>(order, n, n);
    for (int i = 0; i < n; ++i)
      a(i, zero) = T(0);
    const Dense<T> b = matrix<T>(order, n, 2);
    Dense<T> x = b;
    EXPECT_EQ(gesv(a, x).info, zero + 1);
    EXPECT_TRUE(same_bits(x.data, b.data));
  });
}

MGPU_TEST_AT_ALL_SITES(LuTest);

} // namespace
} // namespace mgpu::test

#include "tests/support/fixture.hpp"

namespace mgpu::test {
namespace {

template <class T> struct Product {
  Transpose transa, transb;
  int k;
  T alpha, beta;
  Dense<T> a, b, c;

  GemmCall<T> call(const T *pa, const T *pb, T *pc) const {
    return {c.layout, transa, transb, c.rows, c.cols, k, alpha, pa, a.ld, pb, b.ld, beta, pc, c.ld};
  }

  Dense<T> by_netlib() const {
    Dense<T> result = c;
    const auto gemm = [&](auto alpha_argument, auto beta_argument) {
      netlib<T>("cblas_", "gemm", c.layout, transa, transb, c.rows, c.cols, k, alpha_argument,
                a.data.data(), a.ld, b.data.data(), b.ld, beta_argument, result.data.data(), c.ld);
    };
    if constexpr (is_complex<T>)
      gemm(&alpha, &beta);
    else
      gemm(alpha, beta);
    return result;
  }

  double tolerance() const { return 4 * (k + 2) * epsilon<T>; }
};

class GemmTest : public AtSite {
protected:
  template <class T> Product<T> problem(int m, int n, int k) {
    const Layout order = layout();
    const Transpose transa = transpose(), transb = transpose();
    const auto operand = [&](Transpose op, int rows, int cols) {
      return op == Transpose::none ? matrix<T>(order, rows, cols) : matrix<T>(order, cols, rows);
    };
    return {transa,
            transb,
            k,
            value<T>(),
            value<T>(),
            operand(transa, m, k),
            operand(transb, k, n),
            matrix<T>(order, m, n)};
  }
  template <class T> Product<T> problem(int least = 0) {
    const int m = size(least), n = size(least);
    return problem<T>(m, n, size(least));
  }

  template <class T> Dense<T> by_mgpu(const Product<T> &p) {
    const auto a = place(p.a.data), b = place(p.b.data), c = place(p.c.data);
    site.run(p.call(a.get(), b.get(), c.get()));
    EXPECT_TRUE(same_bits(a.values(), p.a.data) && same_bits(b.values(), p.b.data));
    Dense<T> result = p.c;
    result.data = c.values();
    return result;
  }

  template <class T> void expect_netlibs_result(const Product<T> &p) {
    EXPECT_TRUE(close(by_mgpu(p), p.by_netlib(), p.tolerance()))
        << p.c.rows << " x " << p.c.cols << " x " << p.k << ", layout " << int(p.c.layout)
        << ", options " << int(p.transa) << " " << int(p.transb);
  }
};

TEST_P(GemmTest, MatchesNetlib) {
  in_each_precision(32, [&]<class T>() {
    Product<T> p = problem<T>();
    p.alpha = scalar<T>();
    p.beta = scalar<T>();
    expect_netlibs_result(p);
  });
}

TEST_P(GemmTest, MatchesNetlibOnDeepProducts) {
  in_each_precision(2, [&]<class T>() {
    const int side = std::min(site.largest_size, 130);
    expect_netlibs_result(problem<T>(side, side, between(450, 500)));
  });
}

// A whole GPU first copies such operands, if their leading dimensions are odd.
TEST_P(GemmTest, MatchesNetlibOnComplexDoublesOfMiddlingOrder) {
  if (!site.launches_kernels || !site.has_public_names || !has_precision<Complex<double>>())
    GTEST_SKIP() << "this needs a real GPU";
  for (round = 0; round < 4; ++round)
    expect_netlibs_result(problem<Complex<double>>(611, 602 + round, 606 + round / 2));
}

// A whole GPU splits these along the depth.
TEST_P(GemmTest, MatchesNetlibOnLongInnerProducts) {
  in_each_precision(1, [&]<class T>() {
    const int side = std::min(site.largest_size, 5);
    expect_netlibs_result(problem<T>(side, side, is_complex<T> ? 8201 : 2601));
  });
}

// A whole GPU has kernels of their own for these two kinds, and gives one row or column to gemv.
TEST_P(GemmTest, MatchesNetlibOnDegenerateShapes) {
  if (!site.launches_kernels)
    GTEST_SKIP() << "this site has no launch plans";
  in_each_precision(8, [&]<class T>() {
    const int many = between(64, 270), other = between(64, 140), few = between(2, 24);
    Product<T> p = round % 4 == 0   ? problem<T>(few, between(2, 24), between(4096, 4300))
                   : round % 4 == 1 ? problem<T>(many, other, between(1, 17))
                   : round % 4 == 2 ? problem<T>(many, 1, other)
                                    : problem<T>(1, many, other);
    if (round >= 4) {
      p.beta = T(0);
      p.c.fill([](int, int) { return not_a_number<T>; });
    }
    expect_netlibs_result(p);
  });
}

TEST_P(GemmTest, ZeroBetaDoesNotReadC) {
  in_each_precision(4, [&]<class T>() {
    Product<T> p = problem<T>(1);
    p.beta = T(0);
    p.c.fill([](int, int) { return not_a_number<T>; });
    expect_netlibs_result(p);
  });
}

TEST_P(GemmTest, ZeroAlphaDoesNotReadAOrB) {
  in_each_precision(4, [&]<class T>() {
    Product<T> p = problem<T>(1);
    p.alpha = T(0);
    const auto c = place(p.c.data);
    site.run(p.call(nullptr, nullptr, c.get()));
    Dense<T> ours = p.c;
    ours.data = c.values();
    EXPECT_TRUE(close(ours, p.by_netlib(), p.tolerance()));
  });
}

TEST_P(GemmTest, ZeroDepthScalesCWhateverAlphaIs) {
  in_each_precision(1, [&]<class T>() {
    Product<T> p = problem<T>(11, 2, 0);
    p.alpha = not_a_number<T>;
    p.beta = T(2);
    p.c.fill([](int, int) { return T(3); });
    EXPECT_TRUE(close(by_mgpu(p), Dense<T>(p.c).fill([](int, int) { return T(6); }), 0));
  });
}

TEST_P(GemmTest, NanReachesItsOwnRowAlone) {
  in_each_precision(4, [&]<class T>() {
    Product<T> p = problem<T>(1);
    p.a(p.a.rows - 1, p.a.cols - 1) = not_a_number<T>;
    const Dense<T> c = by_mgpu(p);
    for (int j = 0; j < c.cols; ++j)
      for (int i = 0; i < c.rows; ++i)
        ASSERT_EQ(std::isnan(wide(c(i, j)).real()), i == c.rows - 1);
  });
}

TEST_P(GemmTest, UnitBetaKeepsAnInfinity) {
  in_each_precision(2, [&]<class T>() {
    Product<T> p = problem<T>(1);
    p.beta = T(1);
    p.c(0, 0) = number<T>(INFINITY, 0);
    const Wide corner = wide(by_mgpu(p)(0, 0));
    EXPECT_TRUE(std::isinf(corner.real()) && std::isfinite(corner.imag())) << corner;
  });
}

TEST_P(GemmTest, GivesTheSameBitsTwice) {
  in_each_precision(1, [&]<class T>() {
    const Product<T> p = problem<T>(1);
    const auto [first, second] = twice([&] { return by_mgpu(p).data; });
    EXPECT_TRUE(same_bits(first, second));
  });
}

MGPU_TEST_AT_ALL_SITES(GemmTest);

} // namespace
} // namespace mgpu::test

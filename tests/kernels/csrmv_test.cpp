#include "tests/support/fixture.hpp"

namespace mgpu::test {
namespace {

template <class T> struct SparseProduct {
  Transpose transpose;
  int m, n, base;
  T alpha, beta;
  Dense<T> x, y;
  std::vector<T> values = {};
  std::vector<int> row_starts = {base}, columns = {};

  // gemv on the same matrix, stored densely.
  Dense<T> by_netlib() const {
    Dense<T> a(Layout::col_major, m, n), result = y;
    a.fill([](int, int) { return T(0); });
    for (int i = 0; i < m; ++i)
      for (int at = row_starts[i] - base; at < row_starts[i + 1] - base; ++at)
        a(i, columns[at] - base) = a(i, columns[at] - base) + values[at];
    const int step = 1;
    netlib<T>("", "gemv_", &"NTC"[int(transpose) - int(Transpose::none)], &m, &n, &alpha,
              a.data.data(), &a.ld, x.data.data(), &step, &beta, result.data.data(), &step,
              size_t(1));
    return result;
  }

  double tolerance() const {
    std::vector<int> terms(y.rows);
    for (int i = 0; i < m; ++i)
      for (int at = row_starts[i] - base; at < row_starts[i + 1] - base; ++at)
        ++terms[transpose == Transpose::none ? i : columns[at] - base];
    return 4 * (std::ranges::max(terms) + 2) * epsilon<T>;
  }
};

class CsrmvTest : public AtSite {
protected:
  // With empty rows, long ones, unsorted and repeated columns, and stored zeros.
  template <class T> SparseProduct<T> problem(int m, int n, int typical_row) {
    const Transpose op = transpose();
    const auto vector = [&](int length) { return matrix<T>(Layout::col_major, length, 1); };
    const bool plain = op == Transpose::none;
    SparseProduct<T> p{op,
                       m,
                       n,
                       between(0, 1),
                       value<T>(),
                       value<T>(),
                       vector(plain ? n : m),
                       vector(plain ? m : n)};
    for (int i = 0; i < m; ++i) {
      const int length = one_of({0, 1, 1, 1, 1, 1, 1, 5}) * between(0, 2 * typical_row);
      for (int e = 0; e < length; ++e) {
        p.columns.push_back(p.base + between(0, n - 1));
        p.values.push_back(between(0, 9) == 0 ? T(0) : value<T>());
      }
      p.row_starts.push_back(p.base + int(p.values.size()));
    }
    return p;
  }
  template <class T> SparseProduct<T> problem() {
    const int m = size(1), n = size(1);
    return problem<T>(m, n, one_of({1, 6, 25, 150}));
  }

  template <class T> Dense<T> by_mgpu(const SparseProduct<T> &p) {
    const auto values = place(p.values), x = place(p.x.data), y = place(p.y.data);
    const auto row_starts = place(p.row_starts), columns = place(p.columns);
    site.run(CsrmvCall<T>{p.transpose, p.m, p.n, int(p.values.size()), p.alpha, p.base,
                          values.get(), row_starts.get(), columns.get(), x.get(), p.beta, y.get()});
    Dense<T> result = p.y;
    result.data = y.values();
    return result;
  }

  template <class T> void expect_netlibs_result(const SparseProduct<T> &p) {
    EXPECT_TRUE(close(by_mgpu(p), p.by_netlib(), p.tolerance()))
        << p.m << " x " << p.n << ", option " << int(p.transpose);
  }
};

TEST_P(CsrmvTest, MatchesNetlibsGemv) {
  in_each_precision(16, [&]<class T>() {
    SparseProduct<T> p = problem<T>();
    p.alpha = scalar<T>();
    p.beta = scalar<T>();
    expect_netlibs_result(p);
  });
}

TEST_P(CsrmvTest, ZeroBetaDoesNotReadY) {
  in_each_precision(4, [&]<class T>() {
    SparseProduct<T> p = problem<T>();
    p.beta = T(0);
    p.y.fill([](int, int) { return not_a_number<T>; });
    expect_netlibs_result(p);
  });
}

TEST_P(CsrmvTest, ZeroAlphaDoesNotReadTheInputs) {
  in_each_precision(4, [&]<class T>() {
    SparseProduct<T> p = problem<T>();
    p.alpha = T(0);
    std::ranges::fill(p.values, not_a_number<T>);
    p.x.fill([](int, int) { return not_a_number<T>; });
    expect_netlibs_result(p);
  });
}

TEST_P(CsrmvTest, NoEntriesAndZeroBetaGiveZeros) {
  in_each_precision(6, [&]<class T>() {
    SparseProduct<T> p = problem<T>(round % 3 == 1 ? 0 : 12, round % 3 == 2 ? 0 : 9, 0);
    p.beta = T(0);
    p.y.fill([](int, int) { return not_a_number<T>; });
    EXPECT_TRUE(close(by_mgpu(p), Dense<T>(p.y).fill([](int, int) { return T(0); }), 0));
  });
}

TEST_P(CsrmvTest, PlainProductGivesTheSameBitsTwice) {
  in_each_precision(1, [&]<class T>() {
    SparseProduct<T> p = problem<T>(site.largest_size, site.largest_size, 25);
    p.transpose = Transpose::none;
    EXPECT_TRUE(same_bits(by_mgpu(p).data, by_mgpu(p).data));
  });
}

MGPU_TEST_AT_ALL_SITES(CsrmvTest);

} // namespace
} // namespace mgpu::test

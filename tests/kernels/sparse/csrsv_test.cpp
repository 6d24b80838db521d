// The sparse triangular solve, against Netlib's trsv.
#include "tests/support/sparse.hpp"

namespace mgpu::test {
namespace {

class CsrsvTest : public SparseAtSite {
protected:
  // Each row has its diagonal in two entries, and NaN in the other half.
  template <class T> Sparse<T> triangle(int n, int typical_row) {
    Sparse<T> a{n, n, between(0, 1)};
    for (int i = 0; i < n; ++i) {
      const int length = 2 + between(0, 2 * typical_row), first = between(0, length - 2);
      for (int e = 0; e < length; ++e) {
        const int j = e == first || e == length - 1 ? i : between(0, n - 1);
        if (j == i)
          a.add(j,
                diagonal == Diagonal::unit ? not_a_number<T> : T(1) + value<T>() * Real<T>(0.25));
        else
          a.add(j, (j > i) == (half == Triangle::upper) ? over(value<T>(), Real<T>(length))
                                                        : not_a_number<T>);
      }
      a.end_row();
    }
    return a;
  }

  void choose_options() {
    half = one_of({Triangle::upper, Triangle::lower});
    diagonal = one_of({Diagonal::unit, Diagonal::non_unit, Diagonal::non_unit});
    op = round % 2 == 0 ? Transpose::none : one_of({Transpose::plain, Transpose::conjugate});
    step = one_of({1, 1, 2, -1, -3});
  }

  // The vector is its first row.
  template <class T> Dense<T> right_side(int n) {
    return Dense<T>(Layout::col_major, 1, n, std::abs(step) - 1).fill([&](int, int) {
      return value<T>();
    });
  }

  template <class T> int solve(const Sparse<T> &a, Dense<T> &x, bool is_wide) {
    const auto values = place(a.values), placed = place(x.data);
    const auto run = [&]<template <class> class Call>(const auto &starts, const auto &columns) {
      const auto entries = decltype(Call<T>::nnz)(a.unstored + a.entries());
      return site.run(Call<T>{half, op, diagonal, a.m, entries, a.base, a.array_of(values),
                              place(starts).get(), a.array_of(place(columns)), placed.get(), step});
    };
    const int info = is_wide
                         ? run.template operator()<Csrsv64Call>(a.template row_ptr<int64_t>(),
                                                                widened(a.columns))
                         : run.template operator()<CsrsvCall>(a.template row_ptr<int>(), a.columns);
    x.data = placed.values();
    return info;
  }

  template <class T> void expect_netlibs_result(const Sparse<T> &a) {
    Dense<T> dense(Layout::col_major, a.m, a.m), ours = right_side<T>(a.m), expected = ours,
                                                 again = ours;
    dense.fill([](int, int) { return T(0); });
    for (int at = 0; at < a.entries(); ++at) {
      T &element = dense(a.rows[at] - a.base, a.columns[at] - a.base);
      element = element + a.values[at];
    }
    const char letters[] = {letter_of(half), letter_of(op), letter_of(diagonal)};
    netlib<T>("", "trsv_", letters, letters + 1, letters + 2, &a.m, dense.data.data(), &dense.ld,
              expected.data.data(), &step, size_t(1), size_t(1), size_t(1));
    const bool is_wide = between(0, 2) == 0 || a.unstored > INT32_MAX;
    EXPECT_EQ(solve(a, ours, is_wide), 0);
    EXPECT_TRUE(close(ours, expected, 64 * epsilon<T>)) << std::string(letters, 3) << a.m;
    if (op == Transpose::none && solve(a, again, is_wide) == 0)
      EXPECT_TRUE(same_bits(again.data, ours.data));
  }

  Triangle half = {};
  Diagonal diagonal = {};
  Transpose op = {};
  int step = 1;
};

TEST_P(CsrsvTest, MatchesNetlibsTrsv) {
  in_each_precision(12, [&]<class T>() {
    choose_options();
    const int n = size();
    expect_netlibs_result(triangle<T>(n, one_of({1, 6, 40})));
  });
}

TEST_P(CsrsvTest, RowsWaitForThoseOfOtherBlocks) {
  if (!is_whole_processor())
    GTEST_SKIP() << "only a whole GPU has blocks";
  in_each_precision(2, [&]<class T>() {
    choose_options();
    expect_netlibs_result(triangle<T>(1100, 2));
  });
}

TEST_P(CsrsvTest, EntriesMayBeNumberedToTheLargestIntAndPast2To32) {
  if (asks_where_arrays_are())
    GTEST_SKIP() << "the arrays would begin outside their allocations";
  in_each_precision(4, [&]<class T>() {
    choose_options();
    if (site.launches_kernels) // whose transposed copy would have room for all the entries
      op = Transpose::none;
    Sparse<T> a = triangle<T>(9, 6);
    a.move_far(round < 2);
    expect_netlibs_result(a);
  });
}

TEST_P(CsrsvTest, TheFirstZeroOrMissingDiagonalIsNamedAndXStays) {
  in_each_precision(4, [&]<class T>() {
    choose_options();
    diagonal = Diagonal::non_unit;
    const int n = size(2), bad = between(0, n - 2);
    Sparse<T> a = triangle<T>(n, 3);
    for (int at = 0; at < a.entries(); ++at)
      if (const int row = a.rows[at] - a.base; row >= bad && a.rows[at] == a.columns[at]) {
        if (round < 2)
          a.values[at] = T(0);
        else
          a.columns[at] = (row + 1) % n + a.base;
      }
    Dense<T> x = right_side<T>(n), before = x;
    EXPECT_EQ(solve(a, x, false), bad + 1);
    EXPECT_TRUE(same_bits(x.data, before.data));
  });
}

MGPU_TEST_AT_ALL_SITES(CsrsvTest);

} // namespace
} // namespace mgpu::test

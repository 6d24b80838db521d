// Incomplete factors, solves with plans and many right-hand sides, and the diagonal.
#include "frontends/include/mgpu_types.h"
#include "tests/kernels/sparse/entry_table.hpp"

#include <numeric>

namespace mgpu::test {
namespace {

class SparsePreconditionersTest : public EitherWidthAtSite {
protected:
  // The diagonal is real and dominates, by rows and by columns.
  template <class T> Sparse<T> dominant(const Sparse<T> &given) {
    EntryTable table(given);
    std::vector<long double> sizes(given.m, 1);
    for (int i = 0; i < given.m; ++i)
      for (const auto &[j, sum] : table.rows[i])
        sizes[i] += sum.size, sizes[j] += sum.size;
    for (int i = 0; i < given.m; ++i)
      table.rows[i][i].value = 2 * sizes[i];
    return table.sparse<T>();
  }
  template <class T> Sparse<T> dominant(int least_order = 0) {
    const int m = size(least_order);
    return dominant(sparse<T>(m, m, one_of({1, 4, 12})));
  }

  // Copies of a few levels of uneven rows, which a plan merges into wide levels. Some rows need
  // the one before. Two in the middle have `longest` more entries, and a sixth of that.
  template <class T> Sparse<T> with_wide_levels(int copies, int longest = 0) {
    constexpr int order = 64;
    Sparse<T> a{order * copies, order * copies, between(0, 1)};
    for (int i = 0; i < a.m; ++i, a.end_row()) {
      const int own = i % order, first = i - own, half = order / 2;
      for (int left = own == 3 || own == 40 ? 25 : between(0, 2); left > 0; --left)
        a.add(first + (own < half ? half : 0) + between(0, half - 1), value<T>());
      if (i > 0 && i < 9)
        a.add(i - 1, value<T>());
      const int more = i == a.m / 2 ? longest : i == a.m / 2 + 1 ? longest / 6 : 0;
      for (int j = 0; j < more; ++j)
        a.add(j * a.m / more, value<T>());
    }
    return dominant(a);
  }

  // It may be garbage, another matrix's, or damaged, and may have room for the transpose.
  template <class T> std::vector<int> plan_for(const Sparse<T> &a, Triangle half) {
    const int length = between(0, 2) == 0 ? MGPU_CSRSV_PLAN_LENGTH(a.m)
                                          : MGPU_CSRSV_LONG_PLAN_LENGTH(a.m, a.entries());
    std::vector<int> plan(length);
    const int kind = has_precision<double>() ? between(0, 6) : between(0, 1);
    const auto garbage = [&] {
      return one_of({between(0, a.m), between(0, a.m), -1, INT32_MAX, INT32_MIN});
    };
    if (kind == 1)
      std::ranges::generate(plan, garbage);
    if (kind < 2)
      return plan;
    plan = plan_of(kind == 2 ? sparse<T>(a.m, a.m, 2) : a, half, length);
    if (kind == 3)
      for (int i = 2 * a.m; i < MGPU_CSRSV_PLAN_LENGTH(a.m); ++i) // its gates and lengths
        plan[i] = between(-1, a.m);
    if (kind == 4)
      plan[between(length / 2, length - 1)] = garbage();
    return plan;
  }
  template <class T> std::vector<int> plan_of(const Sparse<T> &a, Triangle half, int length) {
    const auto plan = place(std::vector<int>(length, -7));
    const auto x = placed(a);
    run<CsrsvPlanCall<double>, CsrsvPlan64Call<double>>(half, a.m, x.nnz, a.base, x.starts,
                                                        x.columns, plan.get(), length);
    return plan.values();
  }
  template <class T> std::vector<int> right_plan(const Sparse<T> &a, Triangle half) {
    return plan_of(a, half, MGPU_CSRSV_LONG_PLAN_LENGTH(a.m, a.entries()));
  }

  template <class T> int factor(bool is_cholesky, Sparse<T> &a, const std::vector<int> &plan = {}) {
    const auto x = placed(a);
    const auto hint = place(plan);
    const auto call = [&]<class Narrow, class Long>(auto... rest) {
      return run<Narrow, Long>(a.m, x.nnz, a.base, x.values.get(), x.starts, x.columns, rest...);
    };
    int info = 0;
    if (plan.empty())
      info = is_cholesky ? call.template operator()<Csric0Call<T>, Csric064Call<T>>()
                         : call.template operator()<Csrilu0Call<T>, Csrilu064Call<T>>();
    else if (is_cholesky)
      info = call.template operator()<Csric0PlannedCall<T>, Csric0Planned64Call<T>>(hint.get());
    else
      info = call.template operator()<Csrilu0PlannedCall<T>, Csrilu0Planned64Call<T>>(hint.get());
    a.values = x.values.values();
    return info;
  }

  // What defines the factors is that their product is A on A's pattern.
  template <class T> void expect_factors(bool is_cholesky, const Sparse<T> &a) {
    Sparse<T> factors = a;
    ASSERT_EQ(factor(is_cholesky, factors), 0);
    EntryTable f(factors), product(a.m, a.n, a.base);
    for (int at = 0; at < a.entries(); ++at) {
      const int i = a.rows[at] - a.base, j = a.columns[at] - a.base;
      Sum &sum = product.rows[i][j];
      if (is_cholesky ? j > i : j >= i)
        sum.add(wide(factors.values[at]));
      for (auto left = f.rows[i].begin(); (!is_cholesky || j <= i) && left != f.rows[i].end() &&
                                          left->first <= min(j, is_cholesky ? i : i - 1);
           ++left) {
        const auto &row = f.rows[is_cholesky ? j : left->first];
        if (const auto right = row.find(is_cholesky ? left->first : j); right != row.end())
          sum.add(left->second.value *
                  (is_cholesky ? conj(right->second.value) : right->second.value));
      }
    }
    EXPECT_TRUE(product.has_values(a.values)) << (is_cholesky ? "Cholesky" : "LU");
    if (!has_host_calls())
      return;
    Sparse<T> planned = a;
    EXPECT_EQ(factor(is_cholesky, planned, plan_for(a, Triangle::lower)), 0);
    EXPECT_TRUE(same_bits(planned.values, factors.values));
  }

  template <class T>
  void expect_solutions(const Sparse<T> &a, int nrhs, bool has_right_plan = false) {
    const Triangle half = one_of({Triangle::upper, Triangle::lower});
    const Transpose op = transpose();
    const Dense<T> b = matrix<T>(nrhs == 1 ? Layout::col_major : layout(), a.m, nrhs);
    const auto x = placed(a);
    const auto solve = [&]<class Narrow, class Long>(auto... rest) {
      Dense<T> solution = b;
      const auto placed_b = place(b.data);
      EXPECT_EQ(
          (run<Narrow, Long>(b.layout, half, op, Diagonal::non_unit, a.m, nrhs, x.nnz, a.base,
                             x.values.get(), x.starts, x.columns, placed_b.get(), b.ld, rest...)),
          0);
      solution.data = placed_b.values();
      return solution;
    };
    const Dense<T> ours = solve.template operator()<CsrsmCall<T>, Csrsm64Call<T>>();
    EntryTable product(a.m, nrhs, a.base);
    for (int at = 0; at < a.entries(); ++at) {
      int i = a.rows[at] - a.base, j = a.columns[at] - a.base;
      if (half == Triangle::upper ? j < i : j > i)
        continue;
      swap_if(op != Transpose::none, i, j);
      const Wide value = wide(op == Transpose::conjugate ? conjugate(a.values[at]) : a.values[at]);
      for (int column = 0; column < nrhs; ++column)
        product.rows[i][column].add(value * wide(ours(j, column)));
    }
    EXPECT_TRUE(product.has_values(b.in_layout(Layout::row_major).data))
        << nrhs << " columns, " << int(op);
    EXPECT_TRUE(ours.padding_is_untouched());
    if (!is_whole_processor())
      return;
    const std::vector<int> hint = has_right_plan ? right_plan(a, half) : plan_for(a, half);
    const auto plan = place(hint);
    const int length = int(hint.size());
    EXPECT_TRUE(same_bits(
        solve.template operator()<CsrsmPlannedCall<T>, CsrsmPlanned64Call<T>>(plan.get(), length)
            .data,
        ours.data));
    if (nrhs != 1)
      return;
    const auto vector = place(b.data);
    run<CsrsvPlannedCall<T>, CsrsvPlanned64Call<T>>(half, op, Diagonal::non_unit, a.m, x.nnz,
                                                    a.base, x.values.get(), x.starts, x.columns,
                                                    vector.get(), 1, plan.get(), length);
    EXPECT_TRUE(same_bits(vector.values(), ours.data));
  }
};

TEST_P(SparsePreconditionersTest, TheFactorsGiveTheMatrixOnItsPattern) {
  in_each_precision(8, [&]<class T>() { expect_factors(between(0, 1) == 0, dominant<T>()); });
}

TEST_P(SparsePreconditionersTest, AFactorisationNamesItsFirstBadRow) {
  in_each_precision(6, [&]<class T>() {
    enum : uint8_t { missing, unsorted, pivot };
    const bool is_cholesky = round >= 3;
    const int m = size(3), bad = between(1, m - 2), fault = (round + round / 3) % 3;
    Sparse<T> a{m, m, between(0, 1)};
    for (int i = 0; i < m; ++i, a.end_row()) {
      if (i > 0 && (fault != unsorted || i < bad))
        a.add(i - 1, T(0));
      if (fault != missing || i < bad)
        a.add(i, fault == pivot && i >= bad ? T(is_cholesky ? -1 : 0) : T(4));
      if (fault == unsorted && i >= bad)
        a.add(i - 1, T(1));
    }
    Sparse<T> after = a;
    EXPECT_EQ(factor(is_cholesky, after), bad + 1 + (fault == unsorted ? m : 0));
    if (fault != pivot)
      EXPECT_TRUE(same_bits(after.values, a.values));
  });
}

TEST_P(SparsePreconditionersTest, SolvesLeaveSmallResidualsAndNoPlanChangesABit) {
  in_each_precision(
      8, [&]<class T>() { expect_solutions(dominant<T>(), one_of({0, 1, 1, 2, 3, 9})); });
}

TEST_P(SparsePreconditionersTest, RowsOfAllLengthsAreRight) {
  if (!is_whole_processor() || !has_precision<double>())
    GTEST_SKIP() << "only a whole GPU deals out rows by their lengths, and alike in each precision";
  const Sparse<double> a = dominant(with_long_rows<double>(2600, 2600));
  for (round = 0; round < 2; ++round)
    expect_factors(round == 0, a);
  for (round = 0; round < 4; ++round)
    expect_solutions(a, 1 + round % 2 * 2);
  expect_solutions(a, 9, true);
}

TEST_P(SparsePreconditionersTest, WideLevelsAreRightAndGiveTheSameBits) {
  if (!site.launches_kernels || !has_precision<double>())
    GTEST_SKIP() << "only a whole GPU has kernels for wide levels, and the plan goes with double";
  in_each_precision(1, [&]<class T>() {
    const Sparse<T> a = with_wide_levels<T>(asks_where_arrays_are() ? 4300 : 34);
    for (const bool is_cholesky : {true, false})
      expect_factors(is_cholesky, a);
    for (const int nrhs : {1, 1, 5})
      expect_solutions(a, nrhs, true);
    expect_solutions(a, 2);
  });
}

TEST_P(SparsePreconditionersTest, ManyColumnsInWideLevelsGiveTheSameBits) {
  if (!site.launches_kernels || !has_precision<double>())
    GTEST_SKIP() << "only a whole GPU has kernels for wide levels, and the plan goes with double";
  in_each_precision(1, [&]<class T>() {
    const Sparse<T> a = with_wide_levels<T>(asks_where_arrays_are() ? 900 : 10, 600);
    expect_solutions(a, 35, true);
    expect_solutions(a, 24);
  });
}

TEST_P(SparsePreconditionersTest, ALongPlanListsEachColumnByRisingRow) {
  if (!has_host_calls() || !has_precision<double>())
    GTEST_SKIP() << "the plan is a host call, and goes with double precision";
  for (round = 0; round < 4; ++round) {
    const Sparse<double> a = dominant<double>(1);
    std::vector<int> sources(a.entries()), expected(a.m + 1);
    std::iota(sources.begin(), sources.end(), 0);
    std::ranges::sort(sources, {}, [&](int at) { return std::pair(a.columns[at], at); });
    for (const int at : sources) {
      ++expected[a.columns[at] - a.base + 1];
      expected.push_back(a.rows[at] - a.base);
    }
    std::partial_sum(expected.begin(), expected.begin() + a.m + 1, expected.begin());
    expected.insert(expected.end(), sources.begin(), sources.end());
    const std::vector<int> plan = right_plan(a, Triangle::lower);
    EXPECT_TRUE(std::equal(expected.rbegin(), expected.rend(), plan.rbegin()));
  }
}

TEST_P(SparsePreconditionersTest, APlanPutsEachRowAfterThoseItDependsOn) {
  if (!has_host_calls() || !has_precision<double>())
    GTEST_SKIP() << "the plan is a host call, and goes with double precision";
  for (round = 0; round < 4; ++round) {
    const Sparse<double> a = dominant<double>(1);
    const Triangle half = round < 2 ? Triangle::lower : Triangle::upper;
    const std::vector<int> plan = right_plan(a, half);
    const int *const positions = plan.data() + a.m;
    for (int at = 0; at < a.entries(); ++at) {
      const int i = a.rows[at] - a.base, j = a.columns[at] - a.base;
      ASSERT_EQ(plan.at(positions[i]), i);
      if (half == Triangle::upper ? j > i : j < i)
        ASSERT_LT(positions[j], positions[i]);
    }
  }
}

TEST_P(SparsePreconditionersTest, TheDiagonalAddsItsEntriesUp) {
  in_each_precision(5, [&]<class T>() {
    const Sparse<T> a =
        round == 4 && is_whole_processor() ? with_long_rows<T>(30, 300) : sparse<T>();
    EntryTable all(a), diagonal(min(a.m, a.n), 1, 0);
    for (int i = 0; i < min(a.m, a.n); ++i)
      diagonal.rows[i][0] = all.rows[i][i];
    Dense<T> d(Layout::col_major, 1, min(a.m, a.n), 1);
    const auto x = placed(a);
    const auto result = place(d.data);
    run<CsrDiagonalCall<T>, CsrDiagonal64Call<T>>(a.m, a.n, x.nnz, a.base, x.values.get(), x.starts,
                                                  x.columns, result.get(), d.ld);
    d.data = result.values();
    EXPECT_TRUE(diagonal.has_values(d.in_layout(Layout::col_major).data));
    EXPECT_TRUE(d.padding_is_untouched());
  });
}

MGPU_TEST_AT_ALL_SITES(SparsePreconditionersTest);

} // namespace
} // namespace mgpu::test

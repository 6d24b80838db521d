// Conversions between sparse forms, and the checks of indices.
#include "tests/support/sparse.hpp"

namespace mgpu::test {
namespace {

enum class Conversion : uint8_t { sort, from_csr, from_coo };

// Row, column and value, sorted.
template <class T> auto triples(const Sparse<T> &a, Transpose op) {
  std::vector<std::tuple<int, int, Real<T>, Real<T>>> all;
  for (int at = 0; at < a.entries(); ++at) {
    const T value = op == Transpose::conjugate ? conjugate(a.values[at]) : a.values[at];
    int i = a.rows[at], j = a.columns[at];
    swap_if(op != Transpose::none, i, j);
    all.emplace_back(i, j, real_part(value), imaginary_part(value));
  }
  std::ranges::sort(all);
  return all;
}

class SparseFormsTest : public SparseAtSite {
protected:
  template <class T>
  int convert(Conversion how, Transpose op, const Sparse<T> &a, Sparse<T> &result) {
    result = a;
    result.starts.resize((is_plain(op) ? a.m : a.n) + 1, -7);
    const auto values = place(a.values), new_values = place(result.values);
    const auto rows = place(how == Conversion::from_coo ? a.rows : a.starts),
               columns = place(a.columns);
    const auto new_starts = place(result.starts), new_columns = place(result.columns);
    const auto run = [&]<template <class> class Call>() {
      return site.run(Call<T>{op, a.m, a.n, a.entries(), a.base, values.get(), rows.get(),
                              columns.get(), new_values.get(), new_starts.get(),
                              new_columns.get()});
    };
    const int info = how == Conversion::from_coo ? run.template operator()<Coo2CsrCall>()
                     : how == Conversion::from_csr
                         ? run.template operator()<CsrTransposeCall>()
                         : site.run(CsrSortCall<T>{a.m, a.n, a.entries(), a.base, new_values.get(),
                                                   rows.get(), new_columns.get()});
    result.values = new_values.values();
    result.starts = new_starts.values();
    result.columns = new_columns.values();
    return info;
  }

  template <class T> void expect_sorted_csr(Sparse<T> a) {
    const auto how = Conversion(round % 3);
    const Transpose op = how == Conversion::sort ? Transpose::none : transpose();
    SCOPED_TRACE(testing::Message() << a.m << " x " << a.n << ", option " << int(op));
    if (how == Conversion::from_coo)
      shuffle(a);
    Sparse<T> result = a;
    ASSERT_EQ(convert(how, op, a, result), 0);
    ASSERT_TRUE(std::ranges::is_sorted(result.starts));
    ASSERT_EQ(result.starts.front(), a.base);
    ASSERT_EQ(result.starts.back(), a.base + a.entries());
    for (size_t i = 0; i + 1 < result.starts.size(); ++i) {
      const int first = result.starts[i] - a.base, end = result.starts[i + 1] - a.base;
      ASSERT_TRUE(std::is_sorted(result.columns.begin() + first, result.columns.begin() + end));
      std::fill(result.rows.begin() + first, result.rows.begin() + end, int(i) + a.base);
    }
    EXPECT_TRUE(triples(result, Transpose::none) == triples(a, op));
  }

  // Each way to spoil a row, with the array that then has the fault.
  static constexpr int faults = 6;
  template <class T> static bool spoil(Sparse<T> &a, int fault, int row) {
    const int outside[] = {a.base - 1,        a.base + a.n,    INT32_MIN,
                           a.starts[row] - 1, a.entries() + 2, INT32_MAX};
    if (fault < 3)
      a.columns[a.starts[row] - a.base] = a.columns.back() = outside[fault];
    else
      a.starts[row + 1] = outside[fault];
    return fault < 3;
  }
  template <class T> Sparse<T> without_empty_rows() {
    const int m = size(1);
    return sparse<T>(m, 9, [&](int) { return between(1, 9); });
  }
};

TEST_P(SparseFormsTest, ConversionsKeepEveryEntryAndSortTheRows) {
  in_each_precision(12, [&]<class T>() { expect_sorted_csr(sparse<T>()); });
}

TEST_P(SparseFormsTest, EmptyMatricesGetTheirRowPointers) {
  in_each_precision(6, [&]<class T>() { expect_sorted_csr(sparse<T>(round < 3 ? 0 : 5, 4, 0)); });
}

TEST_P(SparseFormsTest, IndicesOfThreeBytesInManyTilesAreSorted) {
  if (!is_whole_processor() || !has_precision<double>())
    GTEST_SKIP() << "only a whole GPU sorts in tiles, and alike in each precision";
  for (round = 0; round < 3; ++round)
    expect_sorted_csr(sparse<double>(300, round == 0 ? 70000 : 1000, 10));
}

TEST_P(SparseFormsTest, ConversionsNameABadIndexAndWriteNothing) {
  in_each_precision(2 * faults, [&]<class T>() {
    Sparse<T> a = without_empty_rows<T>(), result = a;
    const auto how = Conversion(round / faults + round % 2);
    int bad = between(0, a.m - 1);
    if (how == Conversion::from_coo)
      (round % 4 == 1 ? a.rows : a.columns)[bad] = one_of({a.base - 1, a.base + max(a.m, a.n)});
    else
      spoil(a, round % faults, bad);
    EXPECT_EQ(convert(how, Transpose::none, a, result), bad + 1);
    EXPECT_TRUE(same_bits(result.values, a.values));
    EXPECT_EQ(result.columns, a.columns);
    EXPECT_EQ(result.starts, a.starts);
  });
}

TEST_P(SparseFormsTest, TheCheckNamesTheFirstBadRow) {
  if (!has_precision<double>())
    GTEST_SKIP() << "the check goes with double precision";
  const auto check = [&](const Sparse<double> &a) {
    const int info = site.run(CsrCheckCall<double>{a.m, a.n, a.entries(), a.base,
                                                   place(a.starts).get(), place(a.columns).get()});
    EXPECT_EQ(info, site.run(CsrCheck64Call<double>{a.m, a.n, a.entries(), a.base,
                                                    place(widened(a.starts)).get(),
                                                    place(widened(a.columns)).get()}));
    return info;
  };
  for (round = 0; round < 2 * faults; ++round) {
    EXPECT_EQ(check(sparse<double>()), 0);
    Sparse<double> a = without_empty_rows<double>();
    const int bad = between(0, a.m - 1);
    spoil(a, round % faults, bad);
    EXPECT_EQ(check(a), bad + 1) << "fault " << round % faults;
  }
  Sparse<double> from_one{2, 2, 0, {1, 1}, {1, 2, 3}, {}, {0, 0}};
  EXPECT_EQ(check(from_one), 2);
}

TEST_P(SparseFormsTest, TheReferenceBackendReportsTheArrayWithABadIndex) {
  const char *backend = std::getenv("MGPU_BACKEND");
  if (!backend || std::string(backend) != "reference" || !is_whole_processor())
    GTEST_SKIP() << "this is no host call with the reference backend";
  in_each_precision(faults, [&]<class T>() {
    Sparse<T> a = without_empty_rows<T>();
    const int bad = between(0, a.m - 1);
    const bool is_in_columns = spoil(a, round, bad);
    const std::vector<T> ones(max(a.m, a.n), T(1));
    const auto y = place(ones);
    testing::internal::CaptureStderr();
    site.run(CsrmvCall<T>{Transpose::none, a.m, a.n, a.entries(), T(1), a.base,
                          place(a.values).get(), place(a.starts).get(), place(a.columns).get(),
                          place(ones).get(), T(0), y.get()});
    const std::string message = testing::internal::GetCapturedStderr();
    EXPECT_NE(message.find("row " + std::to_string(bad + 1) + ","), std::string::npos) << message;
    EXPECT_EQ(site.take_report().position, is_in_columns ? 9 : 8);
    EXPECT_TRUE(same_bits(y.values(), ones));
  });
}

MGPU_TEST_AT_ALL_SITES(SparseFormsTest);

} // namespace
} // namespace mgpu::test

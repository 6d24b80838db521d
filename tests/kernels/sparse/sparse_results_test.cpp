// Sums and products of sparse matrices, and the conversions that change a matrix's size.
#include "tests/kernels/sparse/entry_table.hpp"

namespace mgpu::test {
namespace {

class SparseResultsTest : public EitherWidthAtSite {
protected:
  void SetUp() override {
    EitherWidthAtSite::SetUp();
    if (!IsSkipped() && !has_host_calls())
      GTEST_SKIP() << "these are host calls";
  }

  template <class T> void expect_product(const Sparse<T> &a, Sparse<T> b) {
    b = with_base(b, a.base);
    const T alpha = round == 5 ? T(0) : value<T>();
    EntryTable table(a.m, b.n, a.base);
    for (int at = 0; at < a.entries(); ++at)
      for (int k = a.columns[at] - a.base, e = b.starts[k] - b.base; e < b.starts[k + 1] - b.base;
           ++e)
        table.rows[a.rows[at] - a.base][b.columns[e] - b.base].add(
            wide(alpha) * wide(a.values[at]) * wide(b.values[e]));
    const Sparse<T> expected = table.sparse<T>();
    const auto x = placed(a), y = placed(b), c = room_for(expected);
    if (has_precision<double>())
      expect_size(expected, [&](const auto &nnz, const auto &starts) {
        return run<CsrgemmNnzCall<double>, CsrgemmNnz64Call<double>>(
            a.m, b.n, a.n, a.base, x.nnz, x.starts, x.columns, y.nnz, y.starts, y.columns, nnz,
            starts);
      });
    const auto multiply = [&]<class Narrow, class Long>(const PlacedCsr<T> &result) {
      run<Narrow, Long>(a.m, b.n, a.n, alpha, a.base, x.nnz, x.values.get(), x.starts, x.columns,
                        y.nnz, y.values.get(), y.starts, y.columns, result.nnz, result.values.get(),
                        result.starts, result.columns);
    };
    multiply.template operator()<CsrgemmCall<T>, Csrgemm64Call<T>>(c);
    EXPECT_TRUE(c.columns.values() == expected.columns);
    EXPECT_TRUE(table.has_values(c.values.values()));

    // A known pattern may have more entries than the product, and fewer.
    for (auto &row : table.rows) {
      if (b.n > 0)
        row.try_emplace(between(0, b.n - 1));
      std::erase_if(row, [&](const auto &) { return between(0, 9) == 0; });
    }
    Sparse<T> known = table.sparse<T>();
    std::ranges::fill(known.values, not_a_number<T>);
    const auto again = placed(known);
    multiply.template operator()<CsrgemmValuesCall<T>, CsrgemmValues64Call<T>>(again);
    EXPECT_TRUE(table.has_values(again.values.values()));
  }

  template <class T>
  int size_of_sum(const Sparse<T> &a, const Sparse<T> &b, const PlacedIndices &nnz,
                  const PlacedIndices &starts) {
    const auto x = placed(a), y = placed(b);
    return run<CsrgeamNnzCall<double>, CsrgeamNnz64Call<double>>(
        a.m, a.n, a.base, x.nnz, x.starts, x.columns, y.nnz, y.starts, y.columns, nnz, starts);
  }

  template <class T> void expect_sum(Sparse<T> a, Sparse<T> b) {
    a = EntryTable(a).template sparse<T>();
    b = EntryTable(with_base(b, a.base)).template sparse<T>();
    const T alpha = round == 5 ? T(0) : scalar<T>(), beta = round == 5 ? T(0) : scalar<T>();
    EntryTable table(a.m, a.n, a.base);
    table.add(wide(alpha), a);
    table.add(wide(beta), b);
    if (alpha == T(0))
      std::ranges::fill(a.values, not_a_number<T>);
    const Sparse<T> expected = table.sparse<T>();
    if (has_precision<double>())
      expect_size(expected, [&](const auto &nnz, const auto &starts) {
        return size_of_sum(a, b, nnz, starts);
      });
    const auto x = placed(a), y = placed(b), c = room_for(expected);
    run<CsrgeamCall<T>, Csrgeam64Call<T>>(a.m, a.n, alpha, a.base, x.nnz, x.values.get(), x.starts,
                                          x.columns, beta, y.nnz, y.values.get(), y.starts,
                                          y.columns, c.nnz, c.values.get(), c.starts, c.columns);
    EXPECT_TRUE(c.columns.values() == expected.columns);
    EXPECT_TRUE(table.has_values(c.values.values()));
  }

  template <class T> void expect_merged(const Sparse<T> &a) {
    const EntryTable table(a);
    const Sparse<T> expected = table.sparse<T>();
    const auto x = placed(a), c = room_for(a);
    expect_size(expected, [&](const auto &nnz, const auto &starts) {
      return run<CsrMergeCall<T>, CsrMerge64Call<T>>(a.m, a.n, x.nnz, a.base, x.values.get(),
                                                     x.starts, x.columns, c.values.get(), starts,
                                                     c.columns, nnz);
    });
    EXPECT_TRUE(
        std::equal(expected.columns.begin(), expected.columns.end(), c.columns.values().begin()));
    EXPECT_TRUE(table.has_values(c.values.values()));
  }

  template <class T> void expect_dense_and_back(const Sparse<T> &a) {
    Dense<T> dense = matrix<T>(layout(), a.m, a.n);
    const auto x = placed(a);
    const auto b = place(dense.data);
    run<Csr2DenseCall<T>, Csr2Dense64Call<T>>(dense.layout, a.m, a.n, x.nnz, a.base, x.values.get(),
                                              x.starts, x.columns, b.get(), dense.ld);
    dense.data = b.values();
    EXPECT_TRUE(dense.padding_is_untouched());
    EntryTable table(a);
    Sparse<T> kept{a.m, a.n, a.base};
    std::vector<T> elements;
    for (int i = 0; i < a.m; ++i, kept.end_row())
      for (int j = 0; j < a.n; ++j) {
        table.rows[i].try_emplace(j);
        elements.push_back(dense(i, j));
        if (dense(i, j) != T(0))
          kept.add(j, dense(i, j));
      }
    EXPECT_TRUE(table.has_values(elements));

    expect_size(kept, [&](const auto &nnz, const auto &starts) {
      return run<Dense2CsrNnzCall<T>, Dense2CsrNnz64Call<T>>(dense.layout, a.m, a.n, b.get(),
                                                             dense.ld, a.base, nnz, starts);
    });
    const auto c = room_for(kept);
    run<Dense2CsrCall<T>, Dense2Csr64Call<T>>(dense.layout, a.m, a.n, b.get(), dense.ld, a.base,
                                              c.nnz, c.values.get(), c.starts, c.columns);
    EXPECT_TRUE(c.columns.values() == kept.columns);
    EXPECT_TRUE(same_bits(c.values.values(), kept.values));
  }

  template <class T> void expect_blocks_and_back(const Sparse<T> &a, int order) {
    const Layout within = layout();
    EntryTable table(divide_up(a.m, order), divide_up(a.n, order), a.base);
    for (int at = 0; at < a.entries(); ++at)
      table.rows[(a.rows[at] - a.base) / order].try_emplace((a.columns[at] - a.base) / order);
    Sparse<T> blocks = table.sparse<T>();
    blocks.values.resize(size_t(blocks.entries()) * order * order);
    const auto x = placed(a), b = room_for(blocks);
    if (has_precision<double>())
      expect_size(blocks, [&](const auto &nnz, const auto &starts) {
        return run<Csr2BsrNnzCall<double>, Csr2BsrNnz64Call<double>>(
            a.m, a.n, x.nnz, order, a.base, x.starts, x.columns, nnz, starts);
      });
    run<Csr2BsrCall<T>, Csr2Bsr64Call<T>>(within, a.m, a.n, x.nnz, order, a.base, x.values.get(),
                                          x.starts, x.columns, b.nnz, b.values.get(), b.starts,
                                          b.columns);
    ASSERT_TRUE(b.columns.values() == blocks.columns);

    EntryTable filled(blocks.m * order, blocks.n * order, a.base);
    filled.add(1, a);
    const std::vector<T> stored = b.values.values();
    for (size_t at = 0; at < stored.size(); ++at) {
      int i = int(at % order), j = int(at / order % order);
      swap_if(within == Layout::row_major, i, j);
      const size_t block = at / order / order;
      const Sum &sum = filled.rows[(blocks.rows[block] - a.base) * order + i]
                                  [(blocks.columns[block] - a.base) * order + j];
      ASSERT_LE(abs(wide(stored[at]) - sum.value), 16 * epsilon<T> * sum.size) << at;
    }
    const Sparse<T> expected = filled.sparse<T>();
    const auto c = room_for(expected);
    const PlacedIndices starts = spoilt_indices(expected.m + 1);
    run<Bsr2CsrCall<T>, Bsr2Csr64Call<T>>(within, blocks.m, blocks.n, b.nnz, order, a.base,
                                          b.values.get(), b.starts, b.columns, c.values.get(),
                                          starts, c.columns);
    EXPECT_TRUE(starts.values() == expected.starts);
    EXPECT_TRUE(c.columns.values() == expected.columns);
    EXPECT_TRUE(filled.has_values(c.values.values()));
  }
};

TEST_P(SparseResultsTest, ProductsMatchTheSumsOverTheEntries) {
  in_each_precision(8, [&]<class T>() {
    const int m = min(size(), 90), k = size(), n = one_of({size(), 100000});
    expect_product(sparse<T>(m, k, one_of({1, 6})), sparse<T>(k, n, one_of({1, 6})));
  });
}

TEST_P(SparseResultsTest, SumsMatchThoseOverTheEntries) {
  in_each_precision(8, [&]<class T>() {
    const Sparse<T> a = sparse<T>();
    expect_sum(a, sparse<T>(a.m, a.n, one_of({0, 1, 25})));
  });
}

TEST_P(SparseResultsTest, ASumNamesTheFirstRowThatIsNotSorted) {
  if (!has_precision<double>())
    GTEST_SKIP() << "the sizes go with double precision";
  for (round = 0; round < 4; ++round) {
    const int m = size(2), bad = between(0, m - 2);
    Sparse<double> good{m, 9, 1}, spoilt = good;
    for (int i = 0; i < m; ++i, good.end_row(), spoilt.end_row())
      for (const int j : {2, 5}) {
        good.add(j, 1);
        spoilt.add(i < bad || j == 2 ? j : 2 - round % 2, 1);
      }
    EXPECT_EQ(size_of_sum(round < 2 ? good : spoilt, round < 2 ? spoilt : good, spoilt_indices(1),
                          spoilt_indices(m + 1)),
              bad + 1);
  }
}

TEST_P(SparseResultsTest, RepeatedEntriesMerge) {
  in_each_precision(5, [&]<class T>() { expect_merged(sparse<T>()); });
}

TEST_P(SparseResultsTest, DenseFormsKeepEveryElement) {
  in_each_precision(5, [&]<class T>() { expect_dense_and_back(sparse<T>()); });
}

TEST_P(SparseResultsTest, BlockFormsKeepEveryEntry) {
  in_each_precision(
      6, [&]<class T>() { expect_blocks_and_back(sparse<T>(), one_of({1, 2, 3, 7, 33})); });
}

TEST_P(SparseResultsTest, EmptyMatricesGetTheirRowPointers) {
  in_each_precision(3, [&]<class T>() {
    const Sparse<T> a = sparse<T>(round == 0 ? 0 : 5, round == 1 ? 0 : 4, 0);
    expect_product(a, sparse<T>(a.n, 3, 2));
    expect_product(sparse<T>(3, a.m, 2), a);
    expect_sum(a, a);
    expect_merged(a);
    expect_dense_and_back(a);
    expect_blocks_and_back(a, 2);
  });
}

TEST_P(SparseResultsTest, RowsOfAllLengthsAreRight) {
  if (!has_precision<double>())
    GTEST_SKIP() << "the rows are dealt out alike in each precision";
  for (round = 0; round < 2; ++round) {
    const int n = round == 0 ? 6000 : 2000000;
    const Sparse<double> a = with_long_rows<double>(40, n);
    expect_product(sparse<double>(30, 40, 2), a);
    expect_product(with_long_rows<double>(20, 6000), sparse<double>(6000, n, 1));
    expect_sum(a, with_long_rows<double>(40, n));
    expect_merged(a);
    expect_blocks_and_back(a, 3);
  }
  expect_dense_and_back(with_long_rows<double>(6, 9000));
}

// A column times a row has 2^31 entries.
TEST_P(SparseResultsTest, AProductTooLargeForItsIndicesIsAnError) {
  if (!asks_where_arrays_are() || !has_precision<double>())
    GTEST_SKIP() << "only a real GPU counts that far in little time";
  constexpr int m = 1 << 16, n = 1 << 15;
  Sparse<double> row{1, n, 0};
  for (int j = 0; j < n; ++j)
    row.add(j, 1);
  row.end_row();
  const Sparse<double> column = with_base(sparse<double>(m, 1, [](int) { return 1; }), 0);
  for (round = 0; round < 2; ++round) {
    const auto x = placed(column), y = placed(row);
    EXPECT_EQ((run<CsrgemmNnzCall<double>, CsrgemmNnz64Call<double>>(
                  m, n, 1, 0, m, x.starts, x.columns, n, y.starts, y.columns, spoilt_indices(1),
                  spoilt_indices(m + 1))),
              is_wide() ? 0 : m + 1);
  }
}

MGPU_TEST_AT_ALL_SITES(SparseResultsTest);

} // namespace
} // namespace mgpu::test

// The sparse products, against sums over the entries in extended precision.
#include "frontends/include/mgpu_types.h"
#include "tests/support/sparse.hpp"

namespace mgpu::test {
namespace {

enum class Kind : uint8_t { csrmv, csrmv_64, planned, batch, coomv, bsrmv, csrmm, csrmm_64 };
constexpr int kinds = 8;

template <class T> struct SparseProduct {
  Kind kind;
  Sparse<T> a;
  Transpose transpose;
  Layout layout;
  int block, stride;
  T alpha, beta;
  Dense<T> x, y;
  std::vector<int> plan = {}; // in place of the right one

  void for_each_term(auto visit) const {
    const int first = kind == Kind::coomv ? 0 : a.starts[0] - a.base;
    for (int column = 0; column < y.cols; ++column)
      for (int at = first; at < a.entries(); ++at)
        for (int within = 0; within < block * block; ++within) {
          int i = within % block, j = within / block;
          swap_if(layout == Layout::row_major, i, j);
          i += (a.rows[at] - a.base) * block;
          j += (a.columns[at] - a.base) * block;
          swap_if(transpose != Transpose::none, i, j);
          const Wide value = wide(a.values[column * stride + at * block * block + within]);
          visit(i, column,
                (transpose == Transpose::conjugate ? conj(value) : value) * wide(x(j, column)));
        }
  }

  testing::AssertionResult is_answered_by(const Dense<T> &ours) const {
    struct Sum {
      Wide value = 0;
      long double size = 2, terms = 2;
    };
    std::vector<Sum> sums(y.data.size());
    if (alpha != T(0))
      for_each_term([&](int i, int j, Wide term) {
        Sum &sum = sums[y.index(i, j)];
        sum = {sum.value + term, sum.size + abs(term.real()) + abs(term.imag()), sum.terms + 1};
      });
    for (int j = 0; j < y.cols; ++j)
      for (int i = 0; i < y.rows; ++i) {
        const Sum &sum = sums[y.index(i, j)];
        const Wide expected =
            wide(alpha) * sum.value + (beta == T(0) ? 0 : wide(beta) * wide(y(i, j)));
        // Tight enough that one missing term shows in a long row.
        const auto tolerance = 4 * epsilon<T> * std::min(sum.size, sum.terms);
        if (!(abs(wide(ours(i, j)) - expected) <= tolerance))
          return testing::AssertionFailure() << "element (" << i << ", " << j << ") is "
                                             << wide(ours(i, j)) << ", not " << expected;
      }
    return ours.padding_is_untouched() ? testing::AssertionSuccess()
                                       : testing::AssertionFailure() << "the padding was written";
  }
};

class SpmvTest : public SparseAtSite {
protected:
  Kind each_kind() const { return Kind((round + round / kinds) % kinds); }

  template <class T> SparseProduct<T> product(Kind kind, Sparse<T> a, Transpose op) {
    const bool is_spmm = kind >= Kind::csrmm;
    const Layout order = is_spmm || kind == Kind::bsrmv ? layout() : Layout::col_major;
    const int many = is_whole_processor() && a.entries() < 3000 ? between(6, 70) : 3;
    const int block = kind == Kind::bsrmv ? one_of({1, 2, 3, 1 + many / 4}) : 1;
    const int count = is_spmm || kind == Kind::batch ? one_of({0, 1, 2, 3, 5, many, many}) : 1;
    const int stride = kind == Kind::batch ? one_of({0, a.entries(), a.entries() + 3}) : 0;
    if (kind == Kind::coomv && between(0, 1) == 0)
      shuffle(a);
    while (int(a.values.size()) < a.entries() * block * block + max(count - 1, 0) * stride)
      a.values.push_back(value<T>());
    const auto dense = [&](int rows) {
      return matrix<T>(is_spmm ? order : Layout::col_major, rows * block, count);
    };
    const int m = a.m, n = a.n;
    return {kind,
            std::move(a),
            op,
            order,
            block,
            stride,
            value<T>(),
            value<T>(),
            dense(is_plain(op) ? n : m),
            dense(is_plain(op) ? m : n)};
  }
  template <class T> SparseProduct<T> product() {
    return product(each_kind(), sparse<T>(), transpose());
  }

  // A site without double precision lacks csr_plan.
  template <class T> std::vector<int> plan_of(const Sparse<T> &a) {
    std::vector<int> plan(MGPU_CSR_PLAN_LENGTH(a.m, a.entries()));
    for (int i = 0; i < int(plan.size()); ++i)
      while (plan[i] < a.m && a.starts[plan[i] + 1] - a.base <= i * Partition::chunk_length)
        ++plan[i];
    if (has_precision<double>()) {
      const auto ours = place(std::vector<int>(plan.size(), -1)), starts = place(a.starts);
      site.run(CsrPlanCall<double>{a.m, a.entries(), a.base, starts.get(), ours.get(),
                                   int(plan.size())});
      EXPECT_EQ(ours.values(), plan);
    }
    return plan;
  }

  template <class T> Dense<T> by_mgpu(const SparseProduct<T> &p) {
    const Sparse<T> &a = p.a;
    const auto values = place(a.values), x = place(p.x.data), y = place(p.y.data);
    const auto run = [&]<template <class> class Call>(const auto &rows, const auto &columns,
                                                      auto complete) {
      const auto placed_rows = place(rows), placed_columns = place(columns);
      Call<T> call{};
      std::tie(call.trans, call.m, call.n, call.nnz, call.alpha, call.base, call.values,
               call.beta) = std::tuple(p.transpose, a.m, a.n, a.unstored + a.entries(), p.alpha,
                                       a.base, a.array_of(values, p.block * p.block), p.beta);
      call.col_ind = a.array_of(placed_columns);
      if constexpr (requires { call.row_ind; })
        call.row_ind = placed_rows.get();
      else
        call.row_ptr = placed_rows.get();
      if constexpr (requires { call.layout; })
        call.layout = p.layout;
      if constexpr (requires { call.k; })
        std::tie(call.k, call.b, call.ldb, call.c, call.ldc) =
            std::tuple(p.y.cols, x.get(), p.x.ld, y.get(), p.y.ld);
      else
        std::tie(call.x, call.y) = std::tuple(x.get(), y.get());
      complete(call);
      site.run(call);
    };
    const auto nothing = [](auto &) {};
    const auto starts = a.template row_ptr<int>();
    const auto wide_starts = a.template row_ptr<int64_t>();
    if (p.kind == Kind::csrmv) {
      run.template operator()<CsrmvCall>(starts, a.columns, nothing);
    } else if (p.kind == Kind::csrmv_64) {
      run.template operator()<Csrmv64Call>(wide_starts, widened(a.columns), nothing);
    } else if (p.kind == Kind::planned) {
      const auto plan = place(p.plan.empty() ? plan_of(a) : p.plan);
      run.template operator()<CsrmvPlannedCall>(starts, a.columns,
                                                [&](auto &call) { call.plan = plan.get(); });
    } else if (p.kind == Kind::batch) {
      run.template operator()<CsrmvBatchStridedCall>(starts, a.columns, [&](auto &call) {
        std::tie(call.stride_values, call.stride_x, call.stride_y, call.batch_size) =
            std::tuple(p.stride, p.x.ld, p.y.ld, p.y.cols);
      });
    } else if (p.kind == Kind::coomv) {
      run.template operator()<CoomvCall>(a.rows, a.columns, nothing);
    } else if (p.kind == Kind::bsrmv) {
      run.template operator()<BsrmvCall>(starts, a.columns,
                                         [&](auto &call) { call.block_size = p.block; });
    } else if (p.kind == Kind::csrmm) {
      run.template operator()<CsrmmCall>(starts, a.columns, nothing);
    } else {
      run.template operator()<Csrmm64Call>(wide_starts, widened(a.columns), nothing);
    }
    Dense<T> result = p.y;
    result.data = y.values();
    return result;
  }

  template <class T> void expect_right(const SparseProduct<T> &p) {
    EXPECT_TRUE(p.is_answered_by(by_mgpu(p))) << "kind " << int(p.kind) << ", " << p.a.m << " x "
                                              << p.a.n << ", option " << int(p.transpose);
  }
};

TEST_P(SpmvTest, MatchesTheSumsOverTheEntries) {
  in_each_precision(4 * kinds, [&]<class T>() {
    SparseProduct<T> p = product<T>();
    p.beta = scalar<T>();
    expect_right(p);
  });
}

TEST_P(SpmvTest, ZeroBetaDoesNotReadY) {
  in_each_precision(kinds, [&]<class T>() {
    SparseProduct<T> p = product<T>();
    p.beta = T(0);
    p.y.fill([](int, int) { return not_a_number<T>; });
    expect_right(p);
  });
}

// Each term is the least positive number, so the sums are exact.
TEST_P(SpmvTest, SubnormalTermsCount) {
  in_each_precision(kinds, [&]<class T>() {
    SparseProduct<T> p = product<T>();
    p.alpha = T(1);
    p.beta = T(0);
    std::ranges::fill(p.a.values, T(1));
    p.x.fill([](int, int) { return T(std::numeric_limits<Real<T>>::denorm_min()); });
    std::vector<Wide> sums(p.y.data.size());
    p.for_each_term([&](int i, int j, Wide term) { sums[p.y.index(i, j)] += term; });
    const Dense<T> ours = by_mgpu(p);
    for (int j = 0; j < p.y.cols; ++j)
      for (int i = 0; i < p.y.rows; ++i)
        ASSERT_EQ(wide(ours(i, j)), sums[p.y.index(i, j)]) << i << ", " << j;
  });
}

TEST_P(SpmvTest, ZeroAlphaDoesNotReadTheInputs) {
  in_each_precision(kinds, [&]<class T>() {
    SparseProduct<T> p = product<T>();
    p.alpha = T(0);
    std::ranges::fill(p.a.values, not_a_number<T>);
    std::ranges::fill(p.a.columns, INT32_MAX);
    p.x.fill([](int, int) { return not_a_number<T>; });
    expect_right(p);
  });
}

TEST_P(SpmvTest, NoEntriesAndZeroBetaGiveZeros) {
  in_each_precision(2 * kinds, [&]<class T>() {
    SparseProduct<T> p = product(
        each_kind(), sparse<T>(round % 3 == 1 ? 0 : 12, round % 3 == 2 ? 0 : 9, 0), transpose());
    p.beta = T(0);
    p.y.fill([](int, int) { return not_a_number<T>; });
    EXPECT_TRUE(close(by_mgpu(p), Dense<T>(p.y).fill([](int, int) { return T(0); }), 0));
  });
}

TEST_P(SpmvTest, PlainProductsGiveTheSameBitsTwice) {
  in_each_precision(kinds, [&]<class T>() {
    const SparseProduct<T> p = product(each_kind(), sparse<T>(), Transpose::none);
    if (p.kind == Kind::coomv)
      return;
    const auto [first, second] = twice([&] { return by_mgpu(p).data; });
    EXPECT_TRUE(same_bits(first, second));
  });
}

TEST_P(SpmvTest, TheFirstRowMayStartAtALaterEntry) {
  in_each_precision(kinds, [&]<class T>() {
    const int skipped = one_of({3, 3000});
    Sparse<T> a = sparse<T>(7, 7, [&](int i) { return i == 0 ? skipped + 2 : i; });
    if (each_kind() != Kind::coomv) {
      a.starts[0] += skipped;
      std::fill_n(a.columns.begin(), skipped, INT32_MAX);
    }
    expect_right(product(each_kind(), a, round % 2 == 0 ? Transpose::none : transpose()));
  });
}

TEST_P(SpmvTest, EntriesMayBeNumberedToTheLargestIntAndPast2To32) {
  if (asks_where_arrays_are())
    GTEST_SKIP() << "the arrays would begin outside their allocations";
  const Kind each[] = {Kind::csrmv, Kind::csrmv_64, Kind::csrmm, Kind::csrmm_64, Kind::bsrmv};
  in_each_precision(10, [&]<class T>() {
    // The grid of a transposed product, and the pieces of long rows, would be for all the entries.
    const bool has_pieces = is_whole_processor() && round < 2 && precision_letter<T> == 'd';
    const Transpose op = round < 5 || site.launches_kernels ? Transpose::none : Transpose::plain;
    const Kind kind = each[round % 5];
    Sparse<T> a = sparse<T>(8, has_pieces ? 5000 : 9, [&](int i) {
      return i % 4 < 3 ? i : has_pieces ? 2100 : 150;
    });
    a.move_far(kind == Kind::csrmv_64 || kind == Kind::csrmm_64);
    expect_right(product(kind, a, op));
  });
}

// Rows for lanes, for a wave and for many waves, and runs of empty ones that fill a tile.
TEST_P(SpmvTest, RowsOfAllLengthsAreRightAndKeepTheirNans) {
  if (!is_whole_processor())
    GTEST_SKIP() << "only a whole GPU deals out rows by their lengths";
  in_each_precision(3, [&]<class T>() {
    const std::map<int, int> lengths = {{0, 2500},  {1, 1025},  {2, 1024},   {40, 300},
                                        {41, 9000}, {42, 2048}, {2399, 4100}};
    // With fewer rows, a real GPU has a whole wave for each.
    const int rows = asks_where_arrays_are() ? 100000 : 2400;
    const Sparse<T> a = sparse<T>(rows, 5000, [&](int i) {
      return lengths.contains(i) ? lengths.at(i) : i < 200 ? between(0, 40) : 0;
    });
    SparseProduct<T> p = product(Kind(round), a, Transpose::none);
    Dense<T> ours = by_mgpu(p);
    EXPECT_TRUE(p.is_answered_by(ours)) << "kind " << round;
    p.a.values[a.starts[42] - a.base - 1] = not_a_number<T>;
    Dense<T> spoiled = by_mgpu(p);
    EXPECT_TRUE(std::isnan(real_part(spoiled(41, 0))));
    spoiled(41, 0) = ours(41, 0);
    EXPECT_TRUE(same_bits(spoiled.data, ours.data));
  });
}

// Interpolation rules out a cut row for most chunks here, and must not for that row's own.
TEST_P(SpmvTest, OneLongRowAmongManyAlikeIsRight) {
  if (!is_whole_processor() || !has_precision<double>())
    GTEST_SKIP() << "only a whole GPU cuts rows, and alike in each precision";
  static constexpr std::pair<int, int> places_and_lengths[] = {{0, 513}, {700, 600}, {1499, 1300}};
  for (const auto &long_row : places_and_lengths) {
    const auto length = [&](int i) {
      return i == long_row.first ? long_row.second : between(5, 7);
    };
    expect_right(product(Kind::csrmv, sparse<double>(1500, 4100, length), Transpose::none));
  }
}

TEST_P(SpmvTest, EveryProductTakesVeryLongRows) {
  if (!is_whole_processor() || !has_precision<double>())
    GTEST_SKIP() << "only a whole GPU cuts rows, and alike in each precision";
  for (round = 0; round < 2 * kinds; ++round) {
    // csrmv cuts no rows unless the matrix has over 4096 columns and entries.
    const auto length = [&](int i) {
      return i == 130 ? 4100 : i % 50 == 7 ? between(60, 1400) : i < 60 ? i % 3 : 0;
    };
    expect_right(product(each_kind(), sparse<double>(160, 4100, length),
                         round < kinds ? Transpose::none : Transpose::plain));
  }
}

// A whole GPU takes these in panels that fit its cache, and transposes the matrix for them.
TEST_P(SpmvTest, ManyColumnsOfAColumnMajorMatrix) {
  if (!site.launches_kernels)
    GTEST_SKIP() << "this site has no launch plans";
  in_each_precision(2, [&]<class T>() {
    const int n = asks_where_arrays_are() ? 60000 : 900, columns = between(41, 59);
    SparseProduct<T> p = product(Kind::csrmm, sparse<T>(n, n, [&](int) { return between(8, 14); }),
                                 round == 0 ? Transpose::none : Transpose::conjugate);
    p.layout = Layout::col_major;
    p.x = matrix<T>(p.layout, n, columns);
    p.y = matrix<T>(p.layout, n, columns);
    expect_right(p);
  });
}

// The entries before the first row have columns far out of range, and no plan may lead to them.
TEST_P(SpmvTest, AStaleOrDamagedPlanChangesNoBit) {
  in_each_precision(2, [&]<class T>() {
    const int m = is_whole_processor() ? 1500 : 30, skipped = round == 0 ? 0 : 2 * m;
    const auto with_long_row = [&](int long_row) {
      return sparse<T>(m, 3 * m, [&](int i) {
        return (i == 0 ? skipped : 0) + (i == long_row ? 3 * m : i < m / 2 ? i % 5 : 0);
      });
    };
    Sparse<T> a = with_long_row(7);
    a.starts[0] += skipped;
    std::fill_n(a.columns.begin(), skipped, INT32_MAX);
    SparseProduct<T> p = product(Kind::planned, a, Transpose::none);
    const Dense<T> right = by_mgpu(p);
    EXPECT_TRUE(p.is_answered_by(right));

    const std::vector<int> good = plan_of(a), anothers = plan_of(with_long_row(m - 9));
    const std::function<int(int)> damages[] = {
        [&](int i) { return anothers[min(i, int(anothers.size()) - 1)]; },
        [&](int i) { return good[i] + 1; },
        [&](int i) { return good[i] - 1; },
        [&](int i) { return i == 8 ? m / 2 : good[i]; },
        [&](int i) { return good[good.size() - 1 - i]; },
        [](int) { return 0; },
        [&](int) { return one_of({INT32_MIN, -1, m, INT32_MAX}); },
        [&](int) { return between(0, m); }};
    for (const auto &damaged : damages) {
      p.plan.clear();
      for (int i = 0; i < int(good.size()); ++i)
        p.plan.push_back(damaged(i));
      EXPECT_TRUE(same_bits(by_mgpu(p).data, right.data)) << "damage " << &damaged - damages;
    }
  });
}

MGPU_TEST_AT_ALL_SITES(SpmvTest);

} // namespace
} // namespace mgpu::test

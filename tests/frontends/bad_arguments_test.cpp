// Positions are those of CBLAS and LAPACKE. Fortran's are one lower, as it has no layout.
#include "tests/support/fixture.hpp"

namespace mgpu::test {
namespace {

class BadArgumentsTest : public AtSite {
protected:
  // Spoils a good call in each way, and then in that way and all later ones.
  template <class T, class Call>
  void expect_reports(const std::string &routine, Call good, const Placed<T> &arrays, bool has_info,
                      std::vector<std::pair<int, void (*)(Call &)>> spoilers) {
    const int missing = site.is_fortran() && requires { good.layout; } ? 1 : 0;
    const std::vector<T> before = arrays.values();
    Call all_later = good;
    std::ranges::reverse(spoilers);
    for (const auto &[c_position, spoil] : spoilers) {
      const int position = c_position - missing;
      if (position == 0)
        continue;
      Call one = good;
      spoil(one);
      spoil(all_later);
      for (const Call &call : {one, all_later}) {
        SCOPED_TRACE(testing::Message() << routine << ", argument " << position);
        const int info = site.run(call);
        const Report report = site.take_report();
        EXPECT_EQ(report.count, 1);
        EXPECT_EQ(report.position, position);
        if (site.has_public_names)
          EXPECT_NE(strcasestr(report.routine, (precision_letter<T> + routine).c_str()), nullptr)
              << report.routine;
        if (has_info)
          EXPECT_EQ(info, -position);
        EXPECT_TRUE(same_bits(arrays.values(), before));
      }
    }
  }

  template <class T> Placed<T> arrays() { return place(matrix<T>(by_columns, 1000, 1).data); }

  static constexpr Layout by_columns = Layout::col_major;
  static constexpr Transpose plain = Transpose::none;
};

#define SPOIL(position, statement) {position, [](auto &c) { statement; }}

TEST_P(BadArgumentsTest, Gemm) {
  in_each_precision(1, [&]<class T>() {
    const Placed<T> memory = arrays<T>();
    T *p = memory.get();
    expect_reports("gemm",
                   GemmCall<T>{by_columns, plain, Transpose::plain, 10, 12, 11, T(1), p, 10, p, 12,
                               T(0), p + 500, 10},
                   memory, false,
                   {SPOIL(1, c.layout = Layout(7)), SPOIL(2, c.transa = Transpose(114)),
                    SPOIL(3, c.transb = Transpose(0)), SPOIL(4, c.m = -1), SPOIL(5, c.n = -1),
                    SPOIL(6, c.k = -1), SPOIL(9, c.lda = 9), SPOIL(11, c.ldb = 11),
                    SPOIL(14, c.ldc = 9)});
    expect_reports(
        "gemm", GemmCall<T>{by_columns, plain, plain, 0, 0, 0, T(1), p, 1, p, 1, T(0), p, 1},
        memory, false, {SPOIL(9, c.lda = 0), SPOIL(11, c.ldb = 0), SPOIL(14, c.ldc = 0)});
    if (!site.is_fortran())
      expect_reports("gemm",
                     GemmCall<T>{Layout::row_major, plain, plain, 10, 12, 11, T(1), p, 11, p, 12,
                                 T(0), p + 500, 12},
                     memory, false,
                     {SPOIL(9, c.lda = 10), SPOIL(11, c.ldb = 11), SPOIL(14, c.ldc = 11)});
  });
}

TEST_P(BadArgumentsTest, Lu) {
  in_each_precision(1, [&]<class T>() {
    const Placed<T> memory = arrays<T>();
    T *a = memory.get(), *b = a + 500;
    int *pivots = reinterpret_cast<int *>(a + 900);
    expect_reports("getrf", GetrfCall<T>{by_columns, 10, 9, a, 10, pivots}, memory, true,
                   {SPOIL(1, c.layout = Layout(0)), SPOIL(2, c.m = -1), SPOIL(3, c.n = -1),
                    SPOIL(5, c.lda = 9)});
    expect_reports("getrf", GetrfCall<T>{by_columns, 0, 0, a, 1, pivots}, memory, true,
                   {SPOIL(5, c.lda = 0)});
    expect_reports(
        "getrs", GetrsCall<T>{by_columns, plain, 10, 2, a, 10, pivots, b, 10}, memory, true,
        {SPOIL(1, c.layout = Layout(0)), SPOIL(2, c.trans = Transpose(0)), SPOIL(3, c.n = -1),
         SPOIL(4, c.nrhs = -1), SPOIL(6, c.lda = 9), SPOIL(9, c.ldb = 9)});
    expect_reports("gesv", GesvCall<T>{by_columns, 10, 2, a, 10, pivots, b, 10}, memory, true,
                   {SPOIL(1, c.layout = Layout(0)), SPOIL(2, c.n = -1), SPOIL(3, c.nrhs = -1),
                    SPOIL(5, c.lda = 9), SPOIL(8, c.ldb = 9)});
    if (!site.is_fortran())
      expect_reports("gesv", GesvCall<T>{Layout::row_major, 10, 2, a, 10, pivots, b, 2}, memory,
                     true, {SPOIL(5, c.lda = 9), SPOIL(8, c.ldb = 1)});
  });
}

TEST_P(BadArgumentsTest, Csrmv) {
  in_each_precision(1, [&]<class T>() {
    const Placed<T> memory = arrays<T>();
    T *p = memory.get();
    expect_reports("csrmv",
                   CsrmvCall<T>{plain, 10, 10, 0, T(1), 0, p, nullptr, nullptr, p, T(0), p + 500},
                   memory, false,
                   {SPOIL(1, c.trans = Transpose(0)), SPOIL(2, c.m = -1), SPOIL(3, c.n = -1),
                    SPOIL(4, c.nnz = -1), SPOIL(6, c.base = 2)});
  });
}

MGPU_TEST_AT_ALL_SITES(BadArgumentsTest);

} // namespace
} // namespace mgpu::test

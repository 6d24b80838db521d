// The Sparse BLAS standard's names, on matrices small enough to work by hand.
#include "tests/backends/runtime/real_gpu.hpp"

#include <mgpu_sparse_blas.h>

#include <gmock/gmock.h>

#include <complex>
#include <thread>

namespace mgpu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Values = std::vector<double>;

// 1 0 2
// 0 7 0
blas_sparse_matrix wide_matrix() {
  const blas_sparse_matrix a = BLAS_duscr_begin(2, 3);
  const double values[] = {3, 2, 1, 4};
  const int rows[] = {1, 0, 0, 1}, columns[] = {1, 2, 0, 1};
  EXPECT_EQ(BLAS_duscr_insert_entries(a, 4, values, rows, columns), 0);
  EXPECT_EQ(BLAS_uscr_end(a), 0);
  return a;
}

// 2 0
// 3 4
blas_sparse_matrix lower_matrix(int structure, bool is_unit = false) {
  const blas_sparse_matrix a = BLAS_duscr_begin(2, 2);
  for (const int property : {structure, int(blas_one_base), blas_non_unit_diag + is_unit})
    EXPECT_EQ(BLAS_ussp(a, property), 0);
  BLAS_duscr_insert_entry(a, 3, 2, 1);
  for (int i = 1; i <= 2 && !is_unit; ++i)
    BLAS_duscr_insert_entry(a, 2 * i, i, i);
  EXPECT_EQ(BLAS_duscr_end(a), 0);
  return a;
}

Values times(blas_sparse_matrix a, Values x) {
  Values y(BLAS_usgp(a, blas_num_rows));
  EXPECT_EQ(BLAS_dusmv(blas_no_trans, 1, a, x.data(), 1, y.data(), 1), 0);
  return y;
}

std::string cause;
#define EXPECT_REFUSAL(call, text)                                                                 \
  cause.clear();                                                                                   \
  EXPECT_LT(call, 0);                                                                              \
  EXPECT_THAT(cause, HasSubstr(text))

class SparseBlas : public testing::Test {
  void SetUp() override {
    mgpu_set_failure_handler([](const char *, const char *text) { cause = text; });
  }
  void TearDown() override { mgpu_set_failure_handler(nullptr); }
};

TEST_F(SparseBlas, ProductsAddToTheirOutput) {
  const blas_sparse_matrix a = wide_matrix();
  Values x{1, 10, 100}, y{5, 6, 7};
  EXPECT_EQ(BLAS_dusmv(blas_no_trans, 2, a, x.data(), 1, y.data(), 2), 0);
  EXPECT_THAT(y, ElementsAre(407, 6, 147));
  y = {0, 0, 0};
  EXPECT_EQ(BLAS_dusmv(blas_trans, 1, a, x.data(), 2, y.data(), 1), 0);
  EXPECT_THAT(y, ElementsAre(1, 700, 2));
  Values b{1, 2, 3, 4, 5, 6}, by_columns(4), by_rows(4);
  BLAS_dusmm(blas_colmajor, blas_no_trans, 2, 1, a, b.data(), 3, by_columns.data(), 2);
  BLAS_dusmm(blas_rowmajor, blas_no_trans, 2, 1, a, b.data(), 2, by_rows.data(), 2);
  EXPECT_THAT(by_columns, ElementsAre(7, 14, 16, 35));
  EXPECT_THAT(by_rows, ElementsAre(11, 14, 21, 28));
}

TEST_F(SparseBlas, RowsColumnsAndCliquesAreInserted) {
  const blas_sparse_matrix a = BLAS_suscr_begin(3, 3);
  const float values[] = {1, 2, 3, 4}, x[] = {1, 10, 100};
  const int ends[] = {2, 0};
  BLAS_suscr_insert_row(a, 1, 2, values, ends);
  BLAS_suscr_insert_col(a, 1, 2, values, ends);
  BLAS_suscr_insert_clique(a, 2, 2, values, 2, 1, ends, ends);
  BLAS_suscr_end(a);
  float y[3] = {};
  BLAS_susmv(blas_no_trans, 1, a, x, 1, y, 1);
  EXPECT_THAT(y, ElementsAre(324, 102, 112));
  EXPECT_EQ(BLAS_usgp(a, blas_num_nonzeros), 8);
}

TEST_F(SparseBlas, PropertiesImplyEntries) {
  EXPECT_THAT(times(lower_matrix(blas_lower_symmetric), {1, 10}), ElementsAre(32, 43));
  EXPECT_THAT(times(lower_matrix(blas_lower_triangular, true), {1, 10}), ElementsAre(1, 13));

  using Z = std::complex<double>;
  const blas_sparse_matrix a = BLAS_zuscr_begin(2, 2);
  const Z value(1, 2), alpha(0, 1), x[] = {1, 10};
  Z y[2] = {};
  BLAS_ussp(a, blas_upper_hermitian);
  BLAS_zuscr_insert_entry(a, &value, 0, 1);
  BLAS_uscr_end(a);
  BLAS_zusmv(blas_conj_trans, &alpha, a, x, 1, y, 1);
  EXPECT_THAT(y, ElementsAre(Z(-20, 10), Z(2, 1)));
  for (const int property :
       {int(blas_hermitian), int(blas_complex), int(blas_double_precision), int(blas_valid_handle)})
    EXPECT_EQ(BLAS_usgp(a, property), 1) << property;
  for (const int property :
       {int(blas_symmetric), int(blas_real), int(blas_general), int(blas_one_base)})
    EXPECT_EQ(BLAS_usgp(a, property), 0) << property;
}

TEST_F(SparseBlas, TrianglesAreSolved) {
  const blas_sparse_matrix a = lower_matrix(blas_lower_triangular);
  Values x{2, -1, 11}, b{8, 8, 5, 4};
  EXPECT_EQ(BLAS_dussv(blas_no_trans, 3, a, x.data(), 2), 0);
  EXPECT_THAT(x, ElementsAre(3, -1, 6));
  EXPECT_EQ(BLAS_dussm(blas_colmajor, blas_trans, 2, 1, a, b.data(), 2), 0);
  EXPECT_THAT(b, ElementsAre(1, 2, 1, 1));
}

TEST_F(SparseBlas, ARefusedInsertionAddsNothing) {
  const blas_sparse_matrix a = BLAS_duscr_begin(2, 2);
  const double values[] = {1, 1};
  const int inside[] = {0, 1}, outside[] = {0, 2};
  BLAS_ussp(a, blas_lower_triangular);
  EXPECT_REFUSAL(BLAS_duscr_insert_entries(a, 2, values, outside, inside),
                 "(2, 1) is outside the matrix");
  EXPECT_REFUSAL(BLAS_duscr_insert_row(a, 0, 2, values, inside),
                 "(0, 1) is outside the lower half");
  EXPECT_REFUSAL(BLAS_duscr_insert_row(a, 0, -1, values, inside), "negative");
  EXPECT_EQ(BLAS_duscr_insert_entry(a, 5, 1, 1), 0);
  EXPECT_REFUSAL(BLAS_ussp(a, blas_one_base), "before the first entry");
  BLAS_uscr_end(a);
  EXPECT_THAT(times(a, {1, 1}), ElementsAre(0, 5));
  Values x{1, 2};
  EXPECT_REFUSAL(BLAS_dussv(blas_no_trans, 2, a, x.data(), 1), "diagonal of row 0");
  EXPECT_THAT(x, ElementsAre(1, 2));
}

TEST_F(SparseBlas, MisuseIsNamed) {
  const blas_sparse_matrix a = wide_matrix(), open = BLAS_duscr_begin(1, 2);
  double x[3] = {};
  EXPECT_REFUSAL(BLAS_duscr_begin(-1, 2), "negative");
  EXPECT_REFUSAL(BLAS_ussp(open, blas_lower_symmetric), "square");
  EXPECT_REFUSAL(BLAS_ussp(open, 5), "5 is not a property");
  EXPECT_REFUSAL(BLAS_dusmv(blas_no_trans, 1, open, x, 1, x, 1), "needs BLAS_uscr_end");
  EXPECT_REFUSAL(BLAS_duscr_insert_entry(a, 1, 0, 0), "already");
  EXPECT_REFUSAL(BLAS_zusmv(blas_no_trans, x, a, x, 1, x, 1), "another precision");
  EXPECT_REFUSAL(BLAS_dusmv(blas_no_trans, 1, a, x, 0, x, 1), "increment");
  EXPECT_REFUSAL(BLAS_dusmm(blas_colmajor, blas_no_trans, 2, 1, a, x, 2, x, 2), "ldb");
  EXPECT_REFUSAL(BLAS_dussv(blas_no_trans, 1, a, x, 1), "triangular");
  EXPECT_EQ(BLAS_usds(a), 0);
  EXPECT_NE(BLAS_duscr_begin(1, 1), a);
  EXPECT_REFUSAL(BLAS_usds(a), "destroyed");
  EXPECT_EQ(BLAS_usgp(a, blas_invalid_handle), 1);
}

TEST_F(SparseBlas, ThreadsHaveMatricesOfTheirOwn) {
  std::vector<std::jthread> threads(4);
  for (std::jthread &thread : threads)
    thread = std::jthread([] {
      for (int i = 0; i < 500; ++i) {
        const blas_sparse_matrix a = wide_matrix();
        EXPECT_THAT(times(a, {1, 1, 1}), ElementsAre(3, 7));
        EXPECT_EQ(BLAS_usds(a), 0);
      }
    });
}

class SparseBlasOnGpu : public RealGpu {};

TEST_P(SparseBlasOnGpu, OneHandleServesTheGpuAndTheHost) {
  const blas_sparse_matrix a = lower_matrix(blas_lower_triangular);
  double *x = on_device<double>({1, 10}), *y = on_device<double>({0, 0});
  EXPECT_EQ(BLAS_dusmv(blas_no_trans, 1, a, x, 1, y, 1), 0);
  EXPECT_THAT(fetch(y, 2), ElementsAre(2, 43));
  EXPECT_EQ(BLAS_dussv(blas_no_trans, 2, a, y, 1), 0);
  EXPECT_THAT(fetch(y, 2), ElementsAre(2, 20));
  EXPECT_THAT(times(a, {1, 10}), ElementsAre(2, 43));
  EXPECT_EQ(BLAS_usds(a), 0);
}

MGPU_TEST_WITH_EACH_RUNTIME(SparseBlasOnGpu);

} // namespace
} // namespace mgpu::test

// Each C++ routine does what the C call that it stands for does.
#include <cblas.h>
#include <complex>
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>
#include <mgpu.h>
#include <mgpu.hpp>

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace {

using namespace mgpu;
using Z = std::complex<double>;

constexpr int ld = 9;
constexpr Z alpha{0.5, -1.5}, beta{2, 0.25};

// Three arrays with a large diagonal, in general and in band storage.
struct Data {
  std::array<Z, 99> a, b, c;
  std::array<double, 99> r, s;
  std::array<int, 9> pivots = {2, 2, 4, 4, 5};
  Z result = 0;

  Data() {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> uniform(0.1, 1);
    for (size_t i = 0; i < a.size(); ++i) {
      for (auto *array : {&a, &b, &c})
        (*array)[i] = Z(uniform(random), uniform(random)) + (i % (ld + 1) == 0 ? 20.0 : 0);
      r[i] = 3 + uniform(random);
      s[i] = uniform(random);
    }
  }
  bool operator==(const Data &) const = default;
};

// The first is a C++ call, and the second the same in C.
#define SAME(in_cpp, in_c)                                                                         \
  expect_same(                                                                                     \
      #in_cpp,                                                                                     \
      []([[maybe_unused]] auto scope, Data &d) {                                                   \
        ARRAYS;                                                                                    \
        in_cpp;                                                                                    \
      },                                                                                           \
      [](Data &d) {                                                                                \
        ARRAYS;                                                                                    \
        in_c;                                                                                      \
      })
#define ARRAYS                                                                                     \
  [[maybe_unused]] Z *a = d.a.data(), *b = d.b.data(), *c = d.c.data();                            \
  [[maybe_unused]] double *r = d.r.data(), *s = d.s.data();                                        \
  [[maybe_unused]] int *p = d.pivots.data()

void expect_same(const char *text, auto in_cpp, auto in_c) {
  Data expected, alone, together;
  in_c(expected);
  in_cpp(automatic, alone);
  in_cpp(team, together);
  EXPECT_FALSE(expected == Data()) << text;
  EXPECT_TRUE(alone == expected) << text;
  EXPECT_TRUE(together == expected) << text;
}

auto of(auto *data, int rows, int cols) { return matrix(data, rows, cols, ld); }
auto by_rows(Z *data, int rows, int cols) {
  return matrix<Z, dynamic, dynamic, row_major>(data, rows, cols, ld);
}

constexpr auto columns = CblasColMajor;
constexpr auto plain = CblasNoTrans;

TEST(Cpp, Level1) {
  SAME(axpy(scope, alpha, vector(a + 6, 4, -2), vector<Z, 4>(b)),
       cblas_zaxpy(4, &alpha, a, -2, b, 1));
  SAME(scal(scope, alpha, vector(a + 6, 4, -2)), cblas_zscal(4, &alpha, a, 2));
  SAME(scal(scope, 3, vector(a, 4)), cblas_zdscal(4, 3, a, 1));
  SAME(copy(scope, of(a, 3, 4).row(1), of(b, 4, 2).column(1)),
       cblas_zcopy(4, a + 1, ld, b + ld, 1));
  SAME(mgpu::swap(scope, vector(a, 4), vector(b, 4, 2)), cblas_zswap(4, a, 1, b, 2));
  SAME(rot(scope, vector(r, 4), vector(s, 4), 0.6, 0.8), cblas_drot(4, r, 1, s, 1, 0.6, 0.8));
  SAME(rotm(scope, vector(r, 4), vector(r + 9, 4), s), cblas_drotm(4, r, 1, r + 9, 1, s));
  SAME(rotg(scope, r, r + 1, s, s + 1), cblas_drotg(r, r + 1, s, s + 1));
  SAME(rotmg(scope, r, r + 1, r + 2, 3, s), cblas_drotmg(r, r + 1, r + 2, 3, s));
  SAME(d.result = dot(scope, vector(a, 4), vector(b, 4)),
       cblas_zdotu_sub(4, a, 1, b, 1, &d.result));
  SAME(d.result = dotc(scope, vector(a, 4), vector(b, 4)),
       cblas_zdotc_sub(4, a, 1, b, 1, &d.result));
  SAME(d.result = dotc(scope, vector(r, 4), vector(s, 4)), d.result = cblas_ddot(4, r, 1, s, 1));
  SAME(d.result = nrm2(scope, vector(a, 4)), d.result = cblas_dznrm2(4, a, 1));
  SAME(d.result = asum(scope, vector(a, 4)), d.result = cblas_dzasum(4, a, 1));
  SAME(d.result = iamax(scope, vector(a + 1, 14)), d.result = double(cblas_izamax(14, a + 1, 1)));
}

TEST(Cpp, Level2) {
  SAME(gemv(scope, alpha, adjoint(by_rows(a, 3, 4)), vector(b, 3), beta, vector(c, 4)),
       cblas_zgemv(CblasRowMajor, CblasConjTrans, 3, 4, &alpha, a, ld, b, 1, &beta, c, 1));
  SAME(gemv(scope, alpha, banded(a, 5, 4, 2, 1, ld), vector(b, 4), beta, vector(c, 5)),
       cblas_zgbmv(columns, plain, 5, 4, 2, 1, &alpha, a, ld, b, 1, &beta, c, 1));
  SAME(hemv(scope, alpha, upper(of(a, 4, 4)), vector(b, 4), beta, vector(c, 4)),
       cblas_zhemv(columns, CblasUpper, 4, &alpha, a, ld, b, 1, &beta, c, 1));
  SAME(hemv(scope, alpha, upper_banded(a, 4, 2, ld), vector(b, 4), beta, vector(c, 4)),
       cblas_zhbmv(columns, CblasUpper, 4, 2, &alpha, a, ld, b, 1, &beta, c, 1));
  SAME(symv(scope, 2, lower_packed(r, 4), vector(s, 4), 3, vector(s + 9, 4)),
       cblas_dspmv(columns, CblasLower, 4, 2, r, s, 1, 3, s + 9, 1));
  SAME(trmv(scope, transposed(unit(lower(of(a, 4, 4)))), vector(b, 4)),
       cblas_ztrmv(columns, CblasLower, CblasTrans, CblasUnit, 4, a, ld, b, 1));
  SAME(trsv(scope, lower_banded(a, 4, 2, ld), vector(b, 4)),
       cblas_ztbsv(columns, CblasLower, plain, CblasNonUnit, 4, 2, a, ld, b, 1));
  SAME(trsv(scope, upper_packed<row_major>(a, 4), vector(b, 4)),
       cblas_ztpsv(CblasRowMajor, CblasUpper, plain, CblasNonUnit, 4, a, b, 1));
  SAME(ger(scope, alpha, vector(a, 3), vector(b, 4), of(c, 3, 4)),
       cblas_zgeru(columns, 3, 4, &alpha, a, 1, b, 1, c, ld));
  SAME(gerc(scope, alpha, vector(a, 3), vector(b, 4), of(c, 3, 4)),
       cblas_zgerc(columns, 3, 4, &alpha, a, 1, b, 1, c, ld));
  SAME(her(scope, 2, vector(a, 3), lower(of(c, 3, 3))),
       cblas_zher(columns, CblasLower, 3, 2, a, 1, c, ld));
  SAME(her(scope, 2, vector(a, 3), upper_packed(c, 3)),
       cblas_zhpr(columns, CblasUpper, 3, 2, a, 1, c));
  SAME(her2(scope, alpha, vector(a, 3), vector(b, 3), lower(of(c, 3, 3))),
       cblas_zher2(columns, CblasLower, 3, &alpha, a, 1, b, 1, c, ld));
  SAME(her2(scope, alpha, vector(a, 3), vector(b, 3), lower_packed(c, 3)),
       cblas_zhpr2(columns, CblasLower, 3, &alpha, a, 1, b, 1, c));
}

TEST(Cpp, Level3) {
  SAME(gemm(scope, alpha, adjoint(of(a, 5, 3)), matrix<const Z, 5, 4>(b, ld), beta,
            of(c, 4, 5).block(1, 1, 3, 4)),
       cblas_zgemm(columns, CblasConjTrans, plain, 3, 4, 5, &alpha, a, ld, b, ld, &beta, c + ld + 1,
                   ld));
  SAME(gemm(scope, alpha, of(a, 3, 5), of(b, 5, 3), beta, upper(of(c, 3, 3))),
       mgpu_team_zgemmtr(columns, CblasUpper, plain, plain, 3, 5, &alpha, a, ld, b, ld, &beta, c,
                         ld));
  SAME(symm(scope, alpha, lower(of(a, 3, 3)), of(b, 3, 4), beta, of(c, 3, 4)),
       cblas_zsymm(columns, CblasLeft, CblasLower, 3, 4, &alpha, a, ld, b, ld, &beta, c, ld));
  SAME(hemm(scope, alpha, of(b, 3, 4), upper(of(a, 4, 4)), beta, of(c, 3, 4)),
       cblas_zhemm(columns, CblasRight, CblasUpper, 3, 4, &alpha, a, ld, b, ld, &beta, c, ld));
  SAME(trmm(scope, alpha, adjoint(lower(of(a, 3, 3))), of(b, 3, 4)),
       cblas_ztrmm(columns, CblasLeft, CblasLower, CblasConjTrans, CblasNonUnit, 3, 4, &alpha, a,
                   ld, b, ld));
  SAME(trsm(scope, alpha, of(b, 3, 4), upper(of(a, 4, 4))),
       cblas_ztrsm(columns, CblasRight, CblasUpper, plain, CblasNonUnit, 3, 4, &alpha, a, ld, b,
                   ld));
  SAME(syrk(scope, alpha, transposed(of(a, 5, 3)), beta, lower(of(c, 3, 3))),
       cblas_zsyrk(columns, CblasLower, CblasTrans, 3, 5, &alpha, a, ld, &beta, c, ld));
  SAME(herk(scope, 2, of(a, 3, 5), 3, lower(of(c, 3, 3))),
       cblas_zherk(columns, CblasLower, plain, 3, 5, 2, a, ld, 3, c, ld));
  SAME(syr2k(scope, alpha, of(a, 3, 5), of(b, 3, 5), beta, upper(of(c, 3, 3))),
       cblas_zsyr2k(columns, CblasUpper, plain, 3, 5, &alpha, a, ld, b, ld, &beta, c, ld));
  SAME(her2k(scope, alpha, of(a, 3, 5), of(b, 3, 5), 3, upper(of(c, 3, 3))),
       cblas_zher2k(columns, CblasUpper, plain, 3, 5, &alpha, a, ld, b, ld, 3, c, ld));
}

TEST(Cpp, Sparse) {
  static const int starts[] = {0, 1, 3}, indices[] = {2, 0, 1}, rows[] = {0, 1, 1},
                   square[] = {0, 0, 1};
  static const mgpu_int64 wide_starts[] = {0, 1, 3}, wide_indices[] = {2, 0, 1};
  static constexpr auto sparse = [](const Z *values) {
    return csr_matrix<Z>{2, 3, 3, values, starts, indices};
  };
  SAME(spmv(scope, alpha, sparse(a), vector(b, 3), beta, vector(c, 2)),
       mgpu_zcsrmv(plain, 2, 3, 3, &alpha, 0, a, starts, indices, b, &beta, c));
  // A team adds the terms of a transposed product in another way.
  SAME(spmv(automatic, alpha, adjoint(sparse(a)), vector(b, 2), beta, vector(c, 3)),
       mgpu_zcsrmv(CblasConjTrans, 2, 3, 3, &alpha, 0, a, starts, indices, b, &beta, c));
  SAME(spmv(scope, alpha, csr_matrix_64<Z>{2, 3, 3, a, wide_starts, wide_indices}, vector(b, 3),
            beta, vector(c, 2)),
       mgpu_zcsrmv(plain, 2, 3, 3, &alpha, 0, a, starts, indices, b, &beta, c));
  SAME((csr_plan(scope, sparse(a), vector(p, 2)),
        spmv(scope, alpha, sparse(a), vector(b, 3), beta, vector(c, 2), p)),
       (mgpu_csr_plan(2, 3, 0, starts, p, 2),
        mgpu_zcsrmv(plain, 2, 3, 3, &alpha, 0, a, starts, indices, b, &beta, c)));
  SAME(spmv(automatic, alpha, transposed(coo_matrix<Z>{2, 3, 3, a, rows, indices}), vector(b, 2),
            beta, vector(c, 3)),
       mgpu_zcoomv(CblasTrans, 2, 3, 3, &alpha, 0, a, rows, indices, b, &beta, c));
  SAME(spmv(scope, alpha, bsr_matrix<Z, row_major>{sparse(a), 2}, vector(b, 6), beta, vector(c, 4)),
       mgpu_zbsrmv(CblasRowMajor, plain, 2, 3, 3, 2, &alpha, 0, a, starts, indices, b, &beta, c));
  SAME(spmv(scope, alpha, csr_batch<Z>{sparse(a), 4}, of(b, 3, 5), beta, of(c, 2, 5)),
       mgpu_zcsrmv_batch_strided(plain, 2, 3, 3, &alpha, 0, a, 4, starts, indices, b, ld, &beta, c,
                                 ld, 5));
  SAME(spmm(scope, alpha, sparse(a), of(b, 3, 5), beta, of(c, 2, 5)),
       mgpu_zcsrmm(columns, plain, 2, 3, 5, 3, &alpha, 0, a, starts, indices, b, ld, &beta, c, ld));
  SAME(spsv(automatic, adjoint(unit(lower(csr_matrix<Z>{2, 2, 3, a, starts, square}))),
            vector(b, 2, 3)),
       mgpu_zcsrsv(CblasLower, CblasConjTrans, CblasUnit, 2, 3, 0, a, starts, square, b, 3));
  SAME(to_csr(scope, adjoint(sparse(a)), {b, p, p + 4}),
       mgpu_zcsr_transpose(CblasConjTrans, 2, 3, 3, 0, a, starts, indices, b, p, p + 4));
  SAME(to_csr(scope, coo_matrix<Z>{2, 3, 3, a, rows, indices}, {b, p, p + 4}),
       mgpu_zcoo2csr(plain, 2, 3, 3, 0, a, rows, indices, b, p, p + 4));
  SAME((p[1] = 7, csr_sort(scope, csr_matrix<Z>{2, 9, 3, a, starts, p}, a, p)),
       (p[1] = 7, mgpu_zcsr_sort(2, 9, 3, 0, a, starts, p)));
  EXPECT_EQ(csr_check(automatic, csr_matrix<float>{2, 2, 3, nullptr, starts, indices}), 1);
}

TEST(Cpp, SparsePreconditioners) {
  static const int starts[] = {0, 1, 3}, indices[] = {0, 0, 1},
                   plan[MGPU_CSRSV_PLAN_LENGTH(2)] = {};
  static constexpr auto sparse = [](const Z *values) {
    return csr_matrix<Z>{2, 2, 3, values, starts, indices};
  };
  SAME(csrsv_plan(automatic, lower(sparse(a)), vector(p, 9)),
       mgpu_csrsv_plan(CblasLower, 2, 3, 0, starts, indices, p, 9));
  SAME(spsv(automatic, lower(sparse(a)), vector(b, 2), vector(plan, 7)),
       mgpu_zcsrsv(CblasLower, plain, CblasNonUnit, 2, 3, 0, a, starts, indices, b, 1));
  SAME(
      spsm(scope, lower(sparse(a)), of(b, 2, 5)),
      mgpu_zcsrsm(columns, CblasLower, plain, CblasNonUnit, 2, 5, 3, 0, a, starts, indices, b, ld));
  SAME(spsm(automatic, adjoint(lower(sparse(a))), of(b, 2, 5), vector(plan, 7)),
       mgpu_zcsrsm(columns, CblasLower, CblasConjTrans, CblasNonUnit, 2, 5, 3, 0, a, starts,
                   indices, b, ld));
  SAME(csrilu0(scope, sparse(a), a), mgpu_zcsrilu0(2, 3, 0, a, starts, indices));
  SAME(csrilu0(automatic, sparse(a), b, plan), mgpu_zcsrilu0(2, 3, 0, b, starts, indices));
  SAME(csric0(scope, sparse(a), a), mgpu_zcsric0(2, 3, 0, a, starts, indices));
  SAME(csric0(automatic, sparse(a), b, plan), mgpu_zcsric0(2, 3, 0, b, starts, indices));
  SAME(csr_diagonal(scope, sparse(a), vector(b, 2, 3)),
       mgpu_zcsr_diagonal(2, 2, 3, 0, a, starts, indices, b, 3));
}

template <class I> void expect_sparse_results() {
  using Csr = csr_matrix<double, op::none, I>;
  using Four = std::array<double, 4>;
  const I starts[] = {1, 2, 4}, indices[] = {1, 1, 2}, repeats[] = {1, 1, 1};
  const double values[] = {1, 2, 3};
  const Csr a{2, 2, 3, values, starts, indices, 1};
  I entries = 0, new_starts[3], new_indices[4];
  double new_values[4];
  const csr_arrays<double, I> arrays{new_values, new_starts, new_indices};
  const auto result = [&] { return Csr{2, 2, entries, new_values, new_starts, new_indices, 1}; };
  const auto dense = [&] {
    Four elements = {};
    to_dense(automatic, result(), matrix(elements.data(), 2, 2, 2));
    return elements;
  };
  csrgemm_nnz(automatic, a, a, &entries, new_starts);
  csrgemm(automatic, 2, a, a, entries, arrays);
  EXPECT_EQ(dense(), (Four{2, 16, 0, 18}));
  csrgemm_values(automatic, 1, a, a, result(), new_values);
  EXPECT_EQ(dense(), (Four{1, 8, 0, 9}));
  csrgeam_nnz(automatic, a, a, &entries, new_starts);
  csrgeam(automatic, 2, a, 3, a, entries, arrays);
  EXPECT_EQ(dense(), (Four{5, 10, 0, 15}));
  csr_merge(automatic, Csr{2, 2, 3, values, starts, repeats, 1}, &entries, arrays);
  EXPECT_EQ(entries, 2);
  EXPECT_EQ(dense(), (Four{1, 5, 0, 0}));
  const Four given = {0, 7, 8, 0};
  to_csr_nnz(automatic, matrix(given.data(), 2, 2, 2), &entries, new_starts, 1);
  to_csr(automatic, matrix(given.data(), 2, 2, 2), entries, arrays, 1);
  EXPECT_EQ(dense(), given);

  Four block;
  I block_starts[2], block_column;
  to_bsr_nnz(automatic, a, 2, &entries, block_starts);
  to_bsr<row_major>(automatic, a, 2, entries, {block.data(), block_starts, &block_column});
  EXPECT_EQ(block, (Four{1, 0, 2, 3}));
  const Csr blocks{1, 1, 1, block.data(), block_starts, &block_column, 1};
  to_csr(automatic, bsr_matrix<double, row_major, op::none, I>{blocks, 2}, arrays);
  entries = 4;
  EXPECT_EQ(dense(), (Four{1, 2, 0, 3}));
}

TEST(Cpp, SparseResults) {
  expect_sparse_results<mgpu_int>();
  expect_sparse_results<mgpu_int64>();
}

// The system's cblas.h lacks these names.
TEST(Cpp, Extensions) {
  SAME(axpby(scope, alpha, vector(a + 6, 4, -2), beta, vector(b, 4)),
       mgpu_wave_zaxpby(4, &alpha, a, -2, &beta, b, 1));
  SAME(omatcopy(scope, alpha, adjoint(by_rows(a, 3, 4)), by_rows(b, 4, 3)),
       mgpu_wave_zomatcopy(CblasRowMajor, CblasConjTrans, 3, 4, &alpha, a, ld, b, ld));
  SAME(imatcopy(scope, alpha, transposed(of(a, 3, 4)), 5),
       mgpu_wave_zimatcopy(columns, CblasTrans, 3, 4, &alpha, a, ld, 5));
  SAME(omatadd(scope, alpha, of(a, 3, 4), beta, transposed(of(b, 4, 3)), of(c, 3, 4)),
       mgpu_wave_zomatadd(columns, plain, CblasTrans, 3, 4, &alpha, a, ld, &beta, b, ld, c, ld));
  SAME(dgmm(scope, vector(b, 3, 2), of(a, 3, 4), of(c, 3, 4)),
       mgpu_wave_zdgmm(columns, CblasLeft, 3, 4, a, ld, b, 2, c, ld));
  SAME(dgmm(scope, of(a, 3, 4), vector(b, 4), of(c, 3, 4)),
       mgpu_wave_zdgmm(columns, CblasRight, 3, 4, a, ld, b, 1, c, ld));
  SAME(gemm3m(scope, alpha, of(a, 3, 2), of(b, 2, 4), beta, of(c, 3, 4)),
       mgpu_wave_zgemm3m(columns, plain, plain, 3, 4, 2, &alpha, a, ld, b, ld, &beta, c, ld));
}

TEST(Cpp, LinearSystems) {
  SAME(getrf(scope, of(a, 5, 4), p), LAPACKE_zgetrf(columns, 5, 4, a, ld, p));
  SAME(getrs(scope, adjoint(by_rows(a, 5, 5)), p, vector(b, 5, 2)),
       LAPACKE_zgetrs(CblasRowMajor, 'C', 5, 1, a, ld, p, b, 2));
  SAME(gesv(scope, of(a, 5, 5), p, of(b, 5, 2)), LAPACKE_zgesv(columns, 5, 2, a, ld, p, b, ld));
  SAME(getri(scope, of(a, 5, 5), p), LAPACKE_zgetri(columns, 5, a, ld, p));
  SAME(gbtrf(scope, banded(a, 5, 4, 2, 1, ld), p), LAPACKE_zgbtrf(columns, 5, 4, 2, 1, a, ld, p));
  SAME(gbtrs(scope, transposed(banded(a, 5, 5, 2, 1, ld)), p, vector(b, 5)),
       LAPACKE_zgbtrs(columns, 'T', 5, 2, 1, 1, a, ld, p, b, 5));
  SAME(gbsv(scope, banded(a, 5, 5, 2, 1, ld), p, vector(b, 5)),
       LAPACKE_zgbsv(columns, 5, 2, 1, 1, a, ld, p, b, 5));
  SAME(potrf(scope, upper(of(a, 5, 5))), LAPACKE_zpotrf(columns, 'U', 5, a, ld));
  SAME(potrs(scope, lower(of(a, 5, 5)), of(b, 5, 2)),
       LAPACKE_zpotrs(columns, 'L', 5, 2, a, ld, b, ld));
  SAME(posv(scope, lower(of(a, 5, 5)), of(b, 5, 2)),
       LAPACKE_zposv(columns, 'L', 5, 2, a, ld, b, ld));
  SAME(potri(scope, lower(of(a, 5, 5))), LAPACKE_zpotri(columns, 'L', 5, a, ld));
  SAME(d.result = pbtrf(scope, lower_banded(a, 5, 2, ld)),
       d.result = LAPACKE_zpbtrf(columns, 'L', 5, 2, a, ld));
  SAME(pbtrs(scope, upper_banded(a, 5, 2, ld), vector(b, 5)),
       LAPACKE_zpbtrs(columns, 'U', 5, 2, 1, a, ld, b, 5));
  SAME(pbsv(scope, lower_banded(a, 5, 2, ld + 1), vector(b, 5)),
       LAPACKE_zpbsv(columns, 'L', 5, 2, 1, a, ld + 1, b, 5));
  SAME(trtri(scope, unit(upper(of(a, 5, 5)))), LAPACKE_ztrtri(columns, 'U', 'U', 5, a, ld));
  SAME(trtrs(scope, transposed(upper(of(a, 5, 5))), of(b, 5, 2)),
       LAPACKE_ztrtrs(columns, 'U', 'T', 'N', 5, 2, a, ld, b, ld));
}

TEST(Cpp, Tridiagonal) {
  SAME(gttrf(scope, vector(a, 4), vector(b, 5), vector(c, 4), vector(c + 9, 3), p),
       LAPACKE_zgttrf(5, a, b, c, c + 9, p));
  SAME(gttrs(scope, op::adjoint, vector(a, 4), vector(b, 5), vector(c, 4), vector(c + 9, 3), p,
             of(a + 9, 5, 2)),
       LAPACKE_zgttrs(columns, 'C', 5, 2, a, b, c, c + 9, p, a + 9, ld));
  SAME(gtsv(scope, vector(a, 4), vector(b, 5), vector(c, 4), vector(a + 9, 5)),
       LAPACKE_zgtsv(columns, 5, 1, a, b, c, a + 9, 5));
  SAME(pttrf(scope, vector(r, 5), vector(a + 1, 4)), LAPACKE_zpttrf(5, r, a + 1));
  SAME(pttrs(scope, vector(r, 5), vector(a, 4), by_rows(b, 5, 2)),
       LAPACKE_zpttrs(CblasRowMajor, 'L', 5, 2, r, a, b, ld));
  SAME(pttrs(scope, vector(r, 5), vector(s, 4), vector(s + 9, 5)),
       LAPACKE_dpttrs(columns, 5, 1, r, s, s + 9, 5));
  SAME(ptsv(scope, vector(r, 5), vector(a + 1, 4), vector(b, 5)),
       LAPACKE_zptsv(columns, 5, 1, r, a + 1, b, 5));
}

TEST(Cpp, OrthogonalSpectralAndHelpers) {
  SAME(geqrf(scope, of(a, 5, 3), vector(b, 3)), LAPACKE_zgeqrf(columns, 5, 3, a, ld, b));
  SAME(ungqr(scope, of(a, 5, 3), vector(b, 2)), LAPACKE_zungqr(columns, 5, 3, 2, a, ld, b));
  SAME(unmqr(scope, side::right, adjoint(of(a, 5, 3)), vector(b, 3), of(c, 2, 5)),
       LAPACKE_zunmqr(columns, 'R', 'C', 2, 5, 3, a, ld, b, c, ld));
  SAME(ormqr(scope, side::left, adjoint(of(r, 5, 3)), vector(s, 3), vector(s + 9, 5)),
       LAPACKE_dormqr(columns, 'L', 'T', 5, 1, 3, r, ld, s, s + 9, 5));
  SAME(gelqf(scope, of(a, 3, 5), vector(b, 3)), LAPACKE_zgelqf(columns, 3, 5, a, ld, b));
  SAME(unglq(scope, of(a, 3, 5), vector(b, 2)), LAPACKE_zunglq(columns, 3, 5, 2, a, ld, b));
  SAME(unmlq(scope, side::right, adjoint(of(a, 3, 5)), vector(b, 3), of(c, 2, 5)),
       LAPACKE_zunmlq(columns, 'R', 'C', 2, 5, 3, a, ld, b, c, ld));
  SAME(gels(scope, of(a, 5, 3), of(b, 5, 2)), LAPACKE_zgels(columns, 'N', 5, 3, 2, a, ld, b, ld));
  SAME(heev(scope, job::vectors, upper(of(a, 4, 4)), vector(r, 4)),
       LAPACKE_zheev(columns, 'V', 'U', 4, a, ld, r));
  SAME(syevd(scope, job::values, lower(of(r, 4, 4)), vector(s, 4)),
       mgpu_wave_dsyevd(columns, 'N', 'L', 4, r, ld, s));
  SAME(hegvd(scope, 1, job::vectors, upper(of(a, 4, 4)), upper(of(b, 4, 4)), vector(r, 4)),
       LAPACKE_zhegvd(columns, 1, 'V', 'U', 4, a, ld, b, ld, r));
  SAME(hegst(scope, 3, lower(of(a, 4, 4)), lower(of(b, 4, 4))),
       LAPACKE_zhegst(columns, 3, 'L', 4, a, ld, b, ld));
  SAME(hetrd(scope, upper(of(a, 4, 4)), vector(r, 4), vector(s, 3), vector(b, 3)),
       LAPACKE_zhetrd(columns, 'U', 4, a, ld, r, s, b));
  SAME(ungtr(scope, lower(of(a, 4, 4)), vector(b, 3)), LAPACKE_zungtr(columns, 'L', 4, a, ld, b));
  SAME(unmtr(scope, side::right, adjoint(upper(of(a, 4, 4))), vector(b, 3), of(c, 2, 4)),
       LAPACKE_zunmtr(columns, 'R', 'U', 'C', 2, 4, a, ld, b, c, ld));
  SAME(steqr(scope, basis::given, vector(r, 4), vector(s, 3), of(a, 4, 4)),
       LAPACKE_zsteqr(columns, 'V', 4, r, s, a, ld));
  SAME(stedc(scope, basis::none, vector(r, 4), vector(s, 3), matrix<Z>()),
       LAPACKE_zstedc(columns, 'N', 4, r, s, a, 1));
  SAME(stev(scope, job::vectors, vector(r, 4), vector(r + 9, 3), of(s, 4, 4)),
       LAPACKE_dstev(columns, 'V', 4, r, r + 9, s, ld));
  SAME(hegv(scope, 2, job::values, lower(of(a, 4, 4)), lower(of(b, 4, 4)), vector(r, 4)),
       LAPACKE_zhegv(columns, 2, 'N', 'L', 4, a, ld, b, ld, r));
  SAME(gesvd(scope, of(a, 5, 3), vector(r, 3), of(b, 5, 3), of(c, 3, 3), vector(s, 3)),
       LAPACKE_zgesvd(columns, 'S', 'A', 5, 3, a, ld, r, b, ld, c, ld, s));
  SAME(gesvd(scope, of(a, 5, 3), vector(r, 3), of(b, 5, 5), matrix<Z>(), vector(s, 3)),
       LAPACKE_zgesvd(columns, 'A', 'N', 5, 3, a, ld, r, b, ld, c, ld, s));
  SAME(gesdd(scope, of(a, 5, 3), vector(r, 3), of(b, 5, 3), of(c, 3, 3)),
       LAPACKE_zgesdd(columns, 'S', 5, 3, a, ld, r, b, ld, c, ld));
  SAME(gelsd(scope, of(a, 5, 3), of(b, 5, 2), vector(r, 3), 0.1, p),
       LAPACKE_zgelsd(columns, 5, 3, 2, a, ld, b, ld, r, 0.1, p));
  SAME(geqp3(scope, of(a, 5, 7), p, vector(b, 5)), LAPACKE_zgeqp3(columns, 5, 7, a, ld, p, b));
  SAME(geev(scope, of(a, 4, 4), vector(b, 4), matrix<Z>(), of(c, 4, 4)),
       LAPACKE_zgeev(columns, 'N', 'V', 4, a, ld, b, nullptr, 1, c, ld));
  SAME(geev(scope, of(s, 4, 4), vector(r, 4), vector(r + 4, 4), of(r + 8, 4, 4), matrix<double>()),
       LAPACKE_dgeev(columns, 'V', 'N', 4, s, ld, r, r + 4, r + 8, ld, nullptr, 1));
  SAME(heevx(scope, selection::indices(2, 3), upper(of(a, 4, 4)), p, vector(r, 4), of(b, 4, 2),
             p + 1),
       LAPACKE_zheevx(columns, 'V', 'I', 'U', 4, a, ld, 0, 0, 2, 3, 0, p, r, b, ld, p + 1));
  SAME(heevr(scope, selection::values(0, 21), lower(of(a, 4, 4)), p, vector(r, 4), matrix<Z>(),
             p + 1),
       LAPACKE_zheevr(columns, 'N', 'V', 'L', 4, a, ld, 0, 21, 0, 0, 0, p, r, nullptr, 1, p + 1));
  SAME(hegvx(scope, 3, selection(), lower(of(a, 4, 4)), lower(of(b, 4, 4)), p, vector(r, 4),
             of(c, 4, 4), p + 1),
       LAPACKE_zhegvx(columns, 3, 'V', 'A', 'L', 4, a, ld, b, ld, 0, 0, 0, 0, 0, p, r, c, ld,
                      p + 1));
  SAME(sytrf(scope, lower(of(a, 4, 4)), p), LAPACKE_zsytrf(columns, 'L', 4, a, ld, p));
  SAME(hetrf(scope, upper(of(a, 4, 4)), p), LAPACKE_zhetrf(columns, 'U', 4, a, ld, p));
  SAME(sytrs(scope, lower(of(a, 4, 4)), p, vector(b, 4)),
       LAPACKE_zsytrs(columns, 'L', 4, 1, a, ld, p, b, 4));
  SAME(hetrs(scope, lower(of(a, 4, 4)), p, of(b, 4, 2)),
       LAPACKE_zhetrs(columns, 'L', 4, 2, a, ld, p, b, ld));
  SAME(sysv(scope, upper(of(a, 4, 4)), p, of(b, 4, 2)),
       LAPACKE_zsysv(columns, 'U', 4, 2, a, ld, p, b, ld));
  SAME(hesv(scope, lower(of(a, 4, 4)), p, of(b, 4, 2)),
       LAPACKE_zhesv(columns, 'L', 4, 2, a, ld, p, b, ld));
  SAME(gecon(scope, norm::infinity, of(a, 4, 4), 30, r),
       LAPACKE_zgecon(columns, 'I', 4, a, ld, 30, r));
  SAME(pocon(scope, upper(of(a, 4, 4)), 500, r), LAPACKE_zpocon(columns, 'U', 4, a, ld, 500, r));
  SAME(trcon(scope, norm::one, lower(of(a, 4, 4)), r),
       LAPACKE_ztrcon(columns, 'O', 'L', 'N', 4, a, ld, r));
  SAME(laswp(scope, of(a, 5, 3), 0, 3, p, -1), LAPACKE_zlaswp(columns, 3, a, ld, 1, 3, p, -1));
  SAME(lacpy(scope, upper(of(a, 5, 3)), of(b, 5, 3)),
       LAPACKE_zlacpy(columns, 'U', 5, 3, a, ld, b, ld));
  SAME(laset(scope, alpha, beta, of(a, 5, 3)),
       LAPACKE_zlaset(columns, 'A', 5, 3, alpha, beta, a, ld));
  SAME(d.result = lange(scope, norm::infinity, of(a, 5, 3)),
       d.result = LAPACKE_zlange(columns, 'I', 5, 3, a, ld));
}

TEST(Cpp, AStreamGetsTheInfoOrValueThroughItsPointer) {
  float a[] = {1, 1, 1, 1}, length = 0;
  int pivots[2], info = 0;
  EXPECT_EQ(nrm2(stream(nullptr, &length), vector<float, 4>(a)), 0);
  EXPECT_EQ(length, 2);
  EXPECT_EQ(getrf(stream(nullptr, &info), matrix<float, 2, 2>(a), pivots), 0);
  EXPECT_EQ(info, 2);
  EXPECT_EQ(scal(stream(nullptr), 3, vector(a, 1)), 0);
  EXPECT_EQ(a[0], 3);
}

TEST(Cpp, SizesThatDoNotFitStopTheProgram) {
  double a[16] = {};
  EXPECT_EXIT(axpy(wave, 1, vector(a, 3), vector(a, 4)), testing::ExitedWithCode(1),
              "mgpu::axpy: the sizes");
  EXPECT_EXIT(potrf(automatic, lower(matrix(a, 3, 4))), testing::ExitedWithCode(1),
              "mgpu::potrf: the sizes");
}

} // namespace

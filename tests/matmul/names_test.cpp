// The spellings of low-precision products, their C++ forms and their errors, on host arrays.
#include "tests/matmul/numbers.hpp"

#include <gmock/gmock.h>
#include <mgpu.h>
#include <mgpu/batch.hpp>
#include <mgpu_standard.h>

namespace mgpu::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T> std::vector<T> all_of(std::initializer_list<float> values) {
  return std::vector<T>(values.begin(), values.end());
}
template <class T> auto bits_of(std::vector<T> &values) { return &values[0].bits; }

// By columns, A is 2 x 3 and B is 3 x 1. Their product is (22, 28).
TEST(MatmulNames, EachStandardNameHasItsOwnArguments) {
  auto a = all_of<bf16>({1, 2, 3, 4, 5, 6}), b = all_of<bf16>({1, 2, 3});
  auto x = all_of<f16>({1, 2, 3, 4, 5, 6}), y = all_of<f16>({1, 2, 3});
  const int one = 1, two = 2, three = 3;
  const float alpha = 2, beta = -1;
  const auto expect = [](auto call) {
    float c[] = {4, 6};
    call(c);
    EXPECT_THAT(c, ElementsAre(40, 50));
  };
  expect([&](float *c) {
    sbgemm_("n", "N", &two, &one, &three, &alpha, bits_of(a), &two, bits_of(b), &three, &beta, c,
            &two);
  });
  expect([&](float *c) {
    shgemm_("N", "t", &two, &one, &three, &alpha, bits_of(x), &two, bits_of(y), &one, &beta, c,
            &two);
  });
  for (const auto name : {cblas_sbgemm, cblas_gemm_bf16bf16f32, mgpu_team_sbgemm})
    expect([&](float *c) {
      name(CblasRowMajor, CblasTrans, CblasNoTrans, 2, 1, 3, 2, bits_of(a), 2, bits_of(b), 1, -1, c,
           1);
    });
  for (const auto name : {cblas_shgemm, cblas_gemm_f16f16f32, mgpu_wave_shgemm})
    expect([&](float *c) {
      name(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 1, 3, 2, bits_of(x), 2, bits_of(y), 3, -1,
           c, 2);
    });
  auto c = all_of<f16>({4, 6});
  cblas_hgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 1, 3, f16(2).bits, bits_of(x), 2,
              bits_of(y), 3, f16(-1).bits, bits_of(c), 2);
  EXPECT_THAT(c, ElementsAre(40, 50));
}

// The expected values are those of oneMKL 2026.
TEST(MatmulNames, S8u8s32HasMklsSignsOffsetsAndRounding) {
  const auto product = [](int layout, uint8_t a, uint8_t b, float alpha, int offset, int oa = 0,
                          int ob = 0) {
    int c = 0;
    cblas_gemm_s8u8s32(layout, CblasNoTrans, CblasNoTrans, CblasFixOffset, 1, 1, 1, alpha, &a, 1,
                       char(oa), &b, 1, char(ob), 0, &c, 1, &offset);
    return c;
  };
  EXPECT_EQ(product(CblasColMajor, 255, 2, 1, 0), -2);
  EXPECT_EQ(product(CblasRowMajor, 255, 2, 1, 0), 510);
  EXPECT_EQ(product(CblasColMajor, 1, 2, 1, 0, -3, 5), -14);
  EXPECT_EQ(product(CblasColMajor, 5, 1, 0.5, 0), 3);
  EXPECT_EQ(product(CblasColMajor, 255, 1, 0.5, 1), 0);
  EXPECT_EQ(product(CblasColMajor, 100, 100, 1e9, 0), INT32_MAX);
  const char zeros[3] = {};
  const int offsets[] = {1, 2, 3};
  int c[6];
  cblas_gemm_s8u8s32(CblasColMajor, CblasNoTrans, CblasNoTrans, CblasRowOffset, 2, 3, 1, 1, zeros,
                     2, 0, zeros, 1, 0, 0, c, 2, offsets);
  EXPECT_THAT(c, ElementsAre(1, 1, 2, 2, 3, 3));
}

TEST(MatmulNames, LoadAndStoreKnowEveryCode) {
  for (int type = MGPU_HALF; type <= MGPU_UINT8; ++type)
    for (uint32_t code = 0; code < 1U << 8 * size_of(type); ++code) {
      const double value = value_of(type, code);
      ASSERT_THAT(mgpu_load(&code, type, 0), testing::NanSensitiveFloatEq(float(value)))
          << type << " " << code;
      uint32_t stored = 0;
      mgpu_store(&stored, type, 1, float(value));
      ASSERT_EQ(stored >> 8 * size_of(type), code_of(type, value)) << type << " " << code;
    }
}

TEST(MatmulNames, ABadArgumentGivesItsPositionAndItsCauseAndChangesNothing) {
  alignas(16) const char a[64] = {};
  float c[] = {7};
  const auto expect = [&](int position, const char *cause, auto call) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(call(), -position);
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                AllOf(HasSubstr(cause), HasSubstr("argument " + std::to_string(position))));
    EXPECT_EQ(c[0], 7);
  };
  const auto matmul = [&](int a_type, int b_type, int c_type, int lda = 1,
                          mgpu_fusion fusion = {}) {
    return [=, &a, &c] {
      return mgpu_matmul(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, 1, 1, 1, 1, a, a_type, lda,
                         a, b_type, 1, 0, c, c_type, 1, &fusion);
    };
  };
  expect(9, "call sgemm", matmul(MGPU_FLOAT, MGPU_FLOAT, MGPU_FLOAT));
  expect(9, "A is half", matmul(MGPU_HALF + 256, MGPU_HALF, MGPU_FLOAT));
  expect(10, "mgpu_matmul", matmul(MGPU_HALF, MGPU_HALF, MGPU_FLOAT, 0));
  expect(12, "the same type", matmul(MGPU_HALF, MGPU_BFLOAT16, MGPU_FLOAT));
  expect(12, "the same type", matmul(MGPU_E4M3, MGPU_INT8, MGPU_FLOAT));
  expect(16, "mgpu_matmul", matmul(MGPU_HALF, MGPU_HALF, 0));
  expect(18, "a_scale per column",
         matmul(MGPU_HALF, MGPU_HALF, MGPU_FLOAT, 1, {{c, MGPU_PER_COLUMN, 0}, {}, {}, {}, 0}));
  expect(18, "unknown activation",
         matmul(MGPU_HALF, MGPU_HALF, MGPU_FLOAT, 1, {{}, {}, {}, {}, 4}));
  expect(20, "batch_strided", [&] {
    return mgpu_matmul_batch_strided(MGPU_COL_MAJOR, MGPU_NO_TRANS, MGPU_NO_TRANS, 1, 1, 1, 1, a,
                                     MGPU_HALF, 1, 0, a, MGPU_HALF, 1, 0, 0, c, MGPU_FLOAT, 1, 0, 2,
                                     nullptr);
  });
  expect(6, "2:4 sparse matrix is",
         [&] { return mgpu_sparse24_check(MGPU_COL_MAJOR, MGPU_NO_TRANS, 1, 1, a, MGPU_TF32, 1); });
  expect(7, "aligned to 16", [&] {
    return mgpu_sparse24_matmul(MGPU_COL_MAJOR, MGPU_NO_TRANS, 1, 1, 1, 1, a + 8, MGPU_HALF, a,
                                MGPU_HALF, 1, 0, c, MGPU_FLOAT, 1, nullptr);
  });
  const int one = 1, zero = 0;
  EXPECT_DEATH(sbgemm_("N", "N", &one, &one, &one, c, nullptr, &zero, nullptr, &one, c, c, &one),
               "SBGEMM, argument 8");
}

TEST(MatmulNames, CppViewsTakeTheTypesInEveryScope) {
  auto a = all_of<e4m3>({1, 2, 3, 4, 5, 6});
  auto b = all_of<e5m2>({1, 2, 3});
  const float bias[] = {-30, 2};
  const mgpu_fusion fusion = {{}, {}, {bias, MGPU_PER_ROW, 0}, {}, MGPU_RELU};
  const auto expect = [&](float second, auto scope, auto... epilogue) {
    std::vector<bf16> c(2);
    matmul(scope, 1, matrix(a.data(), 2, 3), transposed(matrix(b.data(), 1, 3)), 0,
           matrix(c.data(), 2, 1), fusion, epilogue...);
    EXPECT_THAT(c, ElementsAre(0, second));
  };
  expect(30, automatic), expect(30, wave), expect(30, team), expect(30, grid),
      expect(30, stream(nullptr));
  expect(60, grid, [](float value, int row, int /*col*/) { return value * float(row + 1); });

  float c[2];
  matmul(strided_batch(automatic, 2), 1, spaced(matrix(a.data(), 1, 3), 3),
         spaced(matrix(b.data(), 3, 1), 0), 0, spaced(matrix(c, 1, 1), 1));
  EXPECT_THAT(c, ElementsAre(14, 32));
}

TEST(MatmulNames, CppPrunesCompressesAndMultiplies) {
  int8_t weights[] = {1, -5, 2, 7}, x[] = {1, 2, 3, 4};
  const matrix a(weights, 1, 4);
  EXPECT_EQ(sparse24_check(automatic, a), 1);
  EXPECT_EQ(sparse24_prune(stream(nullptr), a), 0);
  sparse24<int8_t> compressed = {nullptr, 1, 4};
  std::vector<char> memory(compressed.bytes());
  compressed.data = memory.data();
  mgpu_int info = -1;
  EXPECT_EQ(sparse24_compress(stream(nullptr, &info), a, compressed), 0);
  EXPECT_EQ(info, 0);
  int32_t y = 0;
  matmul(automatic, 1, compressed, matrix(x, 4, 1), 0, matrix(&y, 1, 1));
  EXPECT_EQ(y, 18);
}

} // namespace
} // namespace mgpu::test

// Low-precision products beside their oracle, at each site of the program that has this suite.
#include "tests/matmul/product.hpp"

#include <random>

namespace mgpu::test {
namespace {

using Types = std::pair<int, int>;
const std::vector<Types> all_types = {
    {MGPU_BFLOAT16, MGPU_BFLOAT16},   {MGPU_HALF, MGPU_HALF},
    {MGPU_INT8, MGPU_INT8},           {MGPU_E4M3, MGPU_E4M3},
    {MGPU_TF32, MGPU_TF32},           {MGPU_E4M3_FNUZ, MGPU_E4M3_FNUZ},
    {MGPU_INT8, MGPU_UINT8},          {MGPU_E5M2, MGPU_E4M3},
    {MGPU_E4M3, MGPU_E5M2},           {MGPU_UINT8, MGPU_INT8},
    {MGPU_E5M2_FNUZ, MGPU_E4M3_FNUZ}, {MGPU_UINT8, MGPU_UINT8},
    {MGPU_E5M2, MGPU_E5M2},           {MGPU_E4M3_FNUZ, MGPU_E5M2_FNUZ},
    {MGPU_E5M2_FNUZ, MGPU_E5M2_FNUZ}, {MGPU_E4M3, MGPU_E5M2_FNUZ}};

// --gtest_shuffle draws other problems, and prints its seed.
int seed() { return GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0; }

class MatmulTest : public testing::TestWithParam<MatmulSite> {
protected:
  void SetUp() override {
    if (!site.is_present())
      GTEST_SKIP() << "no GPU";
  }

  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random); }
  bool one_in(int count) { return between(1, count) == 1; }
  double pick(std::initializer_list<double> choices) {
    return choices.begin()[between(0, int(choices.size()) - 1)];
  }

  // Every second case has one of the first four pairs.
  Types types_of(int each) { return all_types[each / 2 % (each % 2 ? all_types.size() : 4)]; }

  // Small whole numbers have exact sums in every format and order.
  void fill_exactly(Stored &x) {
    const int least = x.type == MGPU_UINT8 ? 0 : x.type == MGPU_INT8 ? -128 : -4;
    x.fill([&](int, int) {
      return between(least, size_of(x.type) == 1 && is_integer(x.type) ? least + 255 : 4);
    });
  }

  Product random_product(Types types, int c_type, bool may_be_a_batch) {
    const int largest = site.largest_size, unit = int(pick({1, 1, 8, 16}));
    const auto size = [&](int most) { return (between(1, most) + unit - 1) / unit * unit; };
    const auto side = [&] { return size(int(pick({16, 64, double(largest), double(largest)}))); };
    const int m = std::min(side(), largest), n = std::min(side(), largest);
    const bool is_small = m * n < largest * largest / 8;
    const int k = size(is_small && one_in(2) ? 12 * largest : largest);
    Product p(types.first, types.second, c_type, m, n, k,
              may_be_a_batch && is_small && one_in(3) ? between(2, 5) : 1);
    const bool is_aligned = unit > 1 || one_in(3);
    for (Stored *x : {&p.a, &p.b, &p.c}) {
      x->by_columns = one_in(2);
      x->shift = is_aligned ? 0 : between(0, 3);
      const int gap = x != &p.c && one_in(4) ? -1 : between(0, 1) * (is_aligned ? 16 : 3);
      x->allocate(between(0, 1) * (is_aligned ? 16 : 1), gap, is_aligned ? 16 : 1);
    }
    fill_exactly(p.a), fill_exactly(p.b);
    p.alpha = float(pick({1, 1, -0.5, 0.03}));
    p.beta = float(pick({0, 0, 1, -0.75}));
    if (p.beta != 0)
      fill_exactly(p.c);
    return p;
  }

  void add_fusion(Product &p) {
    const auto value = [&](int, int) { return between(-40, 40) / 32.0; };
    const auto maybe = [&](Values &values, std::initializer_list<double> ways) {
      if (one_in(2))
        values.make(int(pick(ways)), p.c, value);
    };
    maybe(p.a_scale, {MGPU_PER_TENSOR, MGPU_PER_ROW});
    maybe(p.b_scale, {MGPU_PER_TENSOR, MGPU_PER_COLUMN});
    maybe(p.bias, {MGPU_PER_TENSOR, MGPU_PER_ROW, MGPU_PER_COLUMN});
    maybe(p.c_scale, {MGPU_PER_TENSOR, MGPU_PER_ROW, MGPU_PER_COLUMN});
    p.activation = between(MGPU_NO_ACTIVATION, MGPU_SILU);
    p.alpha /= is_integer(p.a.type) ? 4096 : 8;
  }

  void make_sparse(Product &p) {
    p.is_sparse = true;
    for (int i = 0; i < p.a.rows; ++i)
      for (int first = 0; first < p.a.cols; first += 4)
        for (int e = 0, one = between(0, 3), other = between(0, 3); e < 4; ++e)
          if (e != one && e != other && first + e < p.a.cols)
            p.a.set_code(0, i, first + e, 0);
  }

  const MatmulSite &site = GetParam();
  const int cases = site.cases;
  std::mt19937 random{unsigned(seed() + std::hash<std::string>()(site.name))};
};

TEST_P(MatmulTest, AnyShapeLayoutAndAlignmentGivesTheProduct) {
  for (int each = 0; each < cases; ++each) {
    const Types types = types_of(each);
    ASSERT_TRUE(random_product(types, is_integer(types.first) ? MGPU_INT32 : MGPU_FLOAT,
                               bool(site.sparsify))
                    .is_right_at(site));
  }
}

TEST_P(MatmulTest, ScalesBiasAndActivationAreFusedForAnyOutput) {
  for (int each = 0; each < cases; ++each) {
    Product p = random_product(types_of(each), MGPU_FLOAT + each % 11, bool(site.sparsify));
    add_fusion(p);
    ASSERT_TRUE(p.is_right_at(site));
  }
}

TEST_P(MatmulTest, RandomNumbersKeepTheStatedBound) {
  for (const int type : {MGPU_TF32, MGPU_HALF, MGPU_BFLOAT16, MGPU_E4M3, MGPU_E5M2_FNUZ}) {
    Product p = random_product({type, type}, MGPU_FLOAT, false);
    std::normal_distribution<double> normal;
    for (Stored *x : {&p.a, &p.b})
      x->fill([&](int, int) { return normal(random); });
    p.sum_error = p.a.cols * 0x1p-22 + (type == MGPU_TF32   ? 0x1p-9
                                        : type == MGPU_E4M3 ? 0x1p-6
                                                            : 0);
    EXPECT_TRUE(p.is_right_at(site));
  }
}

// Hopper's own sums of fp8 products would stop growing at about 2^14.
TEST_P(MatmulTest, ALongSumOfFp8ProductsLosesNothing) {
  const int side = site.is_public ? 1024 : 1, depth = site.is_public ? 2048 : 512;
  Product p(MGPU_E4M3, MGPU_E4M3, MGPU_FLOAT, std::min(side, site.largest_size),
            std::min(side, site.largest_size), depth);
  p.a.fill([](int, int l) { return l < 128 ? 16 : 1; });
  p.b.fill([](int l, int) { return l < 128 ? 16 : 0.5; });
  EXPECT_TRUE(p.is_right_at(site));
}

TEST_P(MatmulTest, OffsetsOfIntegersAreExact) {
  if (!site.has_offsets)
    GTEST_SKIP() << "it has only mgpu_matmul";
  for (int each = 0; each < cases / 4; ++each) {
    Product p = random_product({MGPU_INT8, MGPU_UINT8}, MGPU_INT32, false);
    if (!p.c.by_columns) // as in cblas_gemm_s8u8s32
      std::swap(p.a.type, p.b.type);
    p.oa = one_in(4) ? 0 : between(-128, 127), p.ob = one_in(4) ? 0 : between(-128, 127);
    p.offset.make(each % 3, p.c, [&](int, int) { return between(-1000, 1000); });
    ASSERT_TRUE(p.is_right_at(site));
  }
}

// With NaN, the infinities and the subnormal numbers. A row has one, and B is all ones.
TEST_P(MatmulTest, EachCodeMeansItsNumber) {
  for (const int type :
       {MGPU_HALF, MGPU_BFLOAT16, MGPU_E4M3, MGPU_E5M2, MGPU_E4M3_FNUZ, MGPU_E5M2_FNUZ})
    for (const bool is_a : {true, false}) {
      const int few = site.is_public ? 80 : 2;
      Product p(type, type, MGPU_FLOAT, is_a ? 256 : few, is_a ? few : 256, 16);
      (is_a ? p.b : p.a).fill([](int, int) { return 1; });
      (is_a ? p.a : p.b).fill([](int, int) { return 0; });
      const uint32_t ends[] = {0x0000, 0x03f0, 0x7bf0, 0x7f70, 0x8070, 0x83f0, 0xfbf0, 0xff70};
      for (int line = 0; line < 256; ++line) {
        const uint32_t code = size_of(type) == 1 ? line : ends[line / 32] + line % 32;
        is_a ? p.a.set_code(0, line, line % 16, code) : p.b.set_code(0, line % 16, line, code);
      }
      EXPECT_TRUE(p.is_right_at(site));
    }
}

// The bias brings them into a product of zeros.
TEST_P(MatmulTest, ResultsRoundToEvenAndSaturate) {
  for (int type = MGPU_HALF; type <= MGPU_INT32; ++type) {
    std::vector<float> values = {NAN,   INFINITY, 3.4e38F, 3e9F,   0x1p31F,
                                 65520, 65519,    500,     255.5F, 1e-30F};
    const uint32_t top = size_of(type) == 2 ? code_of(type, INFINITY) : 127;
    for (uint32_t code = 0; code < top; code = code == 9 ? top - 9 : code + 1)
      if (const auto tie = float((value_of(type, code) + value_of(type, code + 1)) / 2);
          std::isfinite(tie))
        values.insert(values.end(),
                      {tie, std::nextafter(tie, 0.0F), std::nextafter(tie, INFINITY)});
    Product p(MGPU_HALF, MGPU_HALF, type, 2 * int(values.size()), site.is_public ? 40 : 1, 8);
    p.a.fill([](int, int) { return 0; }), p.b.fill([](int, int) { return 0; });
    p.bias.make(MGPU_PER_ROW, p.c,
                [&](int i, int) { return i % 2 ? -values[i / 2] : values[i / 2]; });
    EXPECT_TRUE(p.is_right_at(site));
  }
}

TEST_P(MatmulTest, ActivationsTakeTheWholeRange) {
  const float values[] = {NAN, INFINITY, 3e38F, 1e20F, 1e4F, 200, 88, 20, 5, 1, 0.3F, 1e-20F, 0};
  for (const int activation : {MGPU_RELU, MGPU_GELU, MGPU_SILU}) {
    Product p(MGPU_HALF, MGPU_HALF, MGPU_FLOAT, 2 * std::size(values), 1, 1);
    p.a.fill([](int, int) { return 0; }), p.b.fill([](int, int) { return 0; });
    p.bias.make(MGPU_PER_ROW, p.c,
                [&](int i, int) { return i % 2 ? -values[i / 2] : values[i / 2]; });
    p.activation = activation;
    EXPECT_TRUE(p.is_right_at(site));
  }
}

TEST_P(MatmulTest, WithoutAProductTheFactorsAndTheirScalesAreNotRead) {
  for (const auto [depth, alpha] : {std::pair(9, 0.0F), {0, INFINITY}}) {
    Product p(MGPU_BFLOAT16, MGPU_BFLOAT16, MGPU_HALF, 5, 6, depth);
    p.alpha = alpha, p.beta = 2, p.a.bytes.clear(), p.b.bytes.clear();
    fill_exactly(p.c);
    p.a_scale.make(MGPU_PER_ROW, p.c, [](int, int) { return NAN; });
    p.bias.make(MGPU_PER_COLUMN, p.c, [](int j, int) { return j; });
    EXPECT_TRUE(p.is_right_at(site));
  }
  EXPECT_TRUE(Product(MGPU_INT8, MGPU_INT8, MGPU_INT32, 0, 3, 4).is_right_at(site));
}

class LargeMatmulTest : public MatmulTest {};

// Each block takes several large tiles, and its pipeline laps many times.
TEST_P(LargeMatmulTest, DenseAndSparseProductsFillTheGpu) {
  for (int each = 0; each < 16; ++each) {
    const Types types = all_types[each % 4];
    Product p(types.first, types.second, one_in(2) ? MGPU_BFLOAT16 : MGPU_FLOAT,
              16 * between(150, 300), 16 * between(150, 300), 16 * between(40, 100));
    for (Stored *x : {&p.a, &p.b, &p.c}) {
      x->by_columns = one_in(2);
      x->allocate(one_in(6) ? 1 : 0);
    }
    fill_exactly(p.a), fill_exactly(p.b);
    if (each / 4 % 2 == 1)
      make_sparse(p);
    if (each >= 8)
      add_fusion(p);
    ASSERT_TRUE(p.is_right_at(site, 211));
  }
}

TEST_P(LargeMatmulTest, ManySmallProblemsFillTheGpu) {
  for (int each = 0; each < 32; ++each) {
    const Types types = types_of(each);
    const int unit = one_in(3) ? 16 : 1, largest = (one_in(2) ? 16 : 64) / unit;
    const auto size = [&] { return unit * between(1, largest); };
    Product p(types.first, types.second, one_in(2) ? MGPU_HALF : MGPU_FLOAT, size(), size(), size(),
              between(1000, 4000));
    for (Stored *x : {&p.a, &p.b, &p.c}) {
      x->by_columns = one_in(2);
      x->allocate();
    }
    fill_exactly(p.a), fill_exactly(p.b);
    if (one_in(3))
      add_fusion(p);
    ASSERT_TRUE(p.is_right_at(site, 7));
  }
}

class Sparse24Test : public MatmulTest {};

TEST_P(Sparse24Test, ACompressedMatrixGivesTheProduct) {
  for (int each = 0; each < cases; ++each)
    if (const Types types = types_of(each); types.first != MGPU_TF32) {
      const bool is_fused = one_in(3);
      Product p = random_product(types,
                                 is_fused                  ? MGPU_BFLOAT16
                                 : is_integer(types.first) ? MGPU_INT32
                                                           : MGPU_FLOAT,
                                 false);
      make_sparse(p);
      if (is_fused)
        add_fusion(p);
      ASSERT_TRUE(p.is_right_at(site));
    }
}

TEST_P(Sparse24Test, PruningKeepsTheLargestAndTheCheckFindsTheFirstBadRow) {
  using enum Sparse24::Job;
  for (const int type : {MGPU_HALF, MGPU_E4M3_FNUZ, MGPU_INT8})
    for (const bool by_columns : {true, false}) {
      const double nan = is_integer(type) ? -128 : NAN;
      const std::vector<double> given = {1, -4, 3, 2, 2, 2, -2, 2, 5, 6, 0, nan, 1, 3, 2};
      const std::vector<double> kept = {0, -4, 3, 0, 2, 2, 0, 0, 0, 6, 0, nan, 0, 3, 2};
      Product p(type, type, MGPU_FLOAT, 150, 1, int(given.size()));
      p.a.by_columns = by_columns;
      p.a.allocate(3);
      p.a.fill([&](int, int l) { return kept[l]; });
      const Stored pruned = p.a;
      p.a.fill([&](int i, int l) { return i == 70 || i > 100 ? given[l] : kept[l]; });
      Buffer compressed{std::vector<char>(size_t(3) * CompressedTile::most_bytes)};
      site.with_buffers({&p.a, &compressed}, [&] {
        EXPECT_EQ(site.sparsify(p.pattern_call(check)), 71);
        EXPECT_EQ(site.sparsify(p.pattern_call(compress, compressed.address)), 71);
        EXPECT_EQ(site.sparsify(p.pattern_call(prune)), 0);
        EXPECT_EQ(site.sparsify(p.pattern_call(check)), 0);
      });
      EXPECT_EQ(p.a.bytes, pruned.bytes);
    }
}

std::vector<MatmulSite> host_call_sites() {
  std::vector<MatmulSite> sites = matmul_sites();
  std::erase_if(sites, [](const MatmulSite &site) { return !site.sparsify; });
  return sites;
}

std::vector<MatmulSite> real_gpus() {
  std::vector<MatmulSite> sites = matmul_sites();
  std::erase_if(sites,
                [](const MatmulSite &site) { return site.name != "cuda" && site.name != "hip"; });
  return sites;
}

const auto name_of = [](const auto &each) { return each.param.name; };
INSTANTIATE_TEST_SUITE_P(At, MatmulTest, testing::ValuesIn(matmul_sites()), name_of);
INSTANTIATE_TEST_SUITE_P(At, LargeMatmulTest, testing::ValuesIn(real_gpus()), name_of);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LargeMatmulTest);
INSTANTIATE_TEST_SUITE_P(At, Sparse24Test, testing::ValuesIn(host_call_sites()), name_of);

} // namespace
} // namespace mgpu::test

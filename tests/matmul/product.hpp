// A low-precision product with its arrays, and its oracle in double.
#pragma once

#include "tests/matmul/numbers.hpp"
#include "tests/matmul/site.hpp"

#include <gtest/gtest.h>

#include <cstring>

namespace mgpu::test {

// A batch of matrices that ends with its last element. The gaps hold NaN, where the type has one.
struct Stored : Buffer {
  int type = MGPU_FLOAT, rows = 0, cols = 0, count = 1, ld = 1, stride = 0, shift = 0;
  bool by_columns = true;

  void allocate(int padding = 0, int gap = 0, int alignment = 1) {
    const int length = by_columns ? rows : cols, lines = by_columns ? cols : rows;
    ld = std::max(1, (length + alignment - 1) / alignment * alignment + padding);
    stride = gap < 0 ? 0 : ld * lines + gap;
    const size_t end = rows > 0 && cols > 0 ? index(count - 1, rows - 1, cols - 1) + 1 : shift;
    bytes.assign(end * size_of(type),
                 char(type == MGPU_E4M3_FNUZ || type == MGPU_E5M2_FNUZ ? 0x80 : 0xff));
  }
  size_t index(int problem, int i, int j) const {
    return shift + size_t(problem) * stride +
           (by_columns ? i + size_t(j) * ld : size_t(i) * ld + j);
  }
  uint32_t code(int problem, int i, int j) const {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[index(problem, i, j) * size_of(type)], size_of(type));
    return word;
  }
  double operator()(int problem, int i, int j) const { return value_of(type, code(problem, i, j)); }
  void set_code(int problem, int i, int j, uint32_t word) {
    std::memcpy(&bytes[index(problem, i, j) * size_of(type)], &word, size_of(type));
  }
  void for_each(auto visit) const {
    for (int problem = 0; problem < count; ++problem)
      for (int j = 0; j < cols; ++j)
        for (int i = 0; i < rows; ++i)
          visit(problem, i, j);
  }
  void fill(auto value) {
    for_each([&](int p, int i, int j) { set_code(p, i, j, code_of(type, value(i, j))); });
  }
  char *first() const {
    return bytes.empty() ? nullptr : address + ptrdiff_t(shift) * size_of(type);
  }
};

// Scales, a bias or offsets.
struct Values : Stored {
  int per = MGPU_PER_TENSOR;

  void make(int how, const Stored &c, auto value) {
    per = how, count = c.count, cols = 1;
    rows = how == MGPU_PER_ROW ? c.rows : how == MGPU_PER_COLUMN ? c.cols : 1;
    allocate();
    fill(value);
  }
  double at(int problem, int i, int j, double absent) const {
    return bytes.empty() ? absent
                         : (*this)(problem,
                                   per == MGPU_PER_ROW      ? i
                                   : per == MGPU_PER_COLUMN ? j
                                                            : 0,
                                   0);
  }
  mgpu_values argument() const { return {reinterpret_cast<float *>(first()), per, stride}; }
};

struct Product {
  Stored a, b, c;
  float alpha = 1, beta = 0;
  Values a_scale, b_scale, bias, c_scale, offset;
  int activation = MGPU_NO_ACTIVATION, oa = 0, ob = 0;
  bool is_sparse = false;
  double sum_error = 0; // as a part of the sum of the terms' magnitudes

  // A K-major, and B and C by columns.
  Product(int a_type, int b_type, int c_type, int m, int n, int k, int count = 1) {
    a.type = a_type, b.type = b_type, c.type = c_type, offset.type = MGPU_INT32;
    a.rows = c.rows = m, b.cols = c.cols = n, a.cols = b.rows = k;
    a.count = b.count = c.count = count;
    a.by_columns = false;
    a.allocate(), b.allocate(), c.allocate();
  }

  Layout layout() const { return c.by_columns ? Layout::col_major : Layout::row_major; }
  Transpose option(const Stored &x) const {
    return x.by_columns == c.by_columns ? Transpose::none : Transpose::plain;
  }

  Sparse24Call pattern_call(Sparse24::Job job, void *compressed = nullptr) const {
    return {job, layout(), option(a), a.rows, a.cols, a.ld, a.first(), a.type, compressed};
  }

  void run(const MatmulSite &site) {
    Buffer compressed;
    const CompressedTile tile{size_of(a.type)};
    compressed.bytes.assign(is_sparse ? (a.rows + 63) / 64 * tile.row_bytes(a.cols) : 0, -1);
    site.with_buffers({&a, &b, &c, &a_scale, &b_scale, &bias, &c_scale, &offset, &compressed}, [&] {
      if (is_sparse)
        ASSERT_EQ(site.sparsify(pattern_call(Sparse24::Job::compress, compressed.address)), 0);
      const mgpu_fusion fusion = {a_scale.argument(), b_scale.argument(), bias.argument(),
                                  c_scale.argument(), activation};
      const int offsetc[] = {MatmulCall::one_offset, MatmulCall::column_of_offsets,
                             MatmulCall::row_of_offsets};
      EXPECT_EQ(site.multiply({layout(),
                               option(a),
                               option(b),
                               c.rows,
                               c.cols,
                               a.cols,
                               a.ld,
                               b.ld,
                               c.ld,
                               a.stride,
                               b.stride,
                               c.stride,
                               c.count,
                               alpha,
                               beta,
                               is_sparse ? compressed.address : a.first(),
                               b.first(),
                               c.first(),
                               a.type,
                               b.type,
                               c.type,
                               &fusion,
                               offsetc[offset.per],
                               char(oa),
                               char(ob),
                               reinterpret_cast<int *>(offset.first()),
                               is_sparse}),
                0);
    });
  }

  // Runs it, and compares each gap of C, and one element in every `spacing`.
  testing::AssertionResult is_right_at(const MatmulSite &site, int spacing = 1) {
    Stored old = c;
    run(site);
    const int depth = alpha == 0 ? 0 : a.cols;
    for (int p = 0; p < c.count; ++p) {
      const std::vector<double> x = lines(a, p, true, depth, oa), y = lines(b, p, false, depth, ob);
      for (int j = 0; j < c.cols; ++j)
        for (int i = 0; i < c.rows; ++i) {
          const double before = beta == 0 ? 0 : old(p, i, j);
          old.set_code(p, i, j, c.code(p, i, j));
          if ((i + j + p) % spacing != 0)
            continue;
          double sum = 0, size = 0;
          for (size_t l = 0; l < size_t(depth); ++l) {
            const double term = x[i * size_t(depth) + l] * y[j * size_t(depth) + l];
            sum += term, size += std::abs(term);
          }
          const auto [least, most] = range(p, i, j, sum, size, before);
          const double got = c(p, i, j);
          if (std::isnan(least) ? !std::isnan(got) : !(least <= got && got <= most))
            return testing::AssertionFailure()
                   << describe() << ": element " << i << ", " << j << " of problem " << p << " is "
                   << got << ", and not from " << least << " to " << most;
        }
    }
    if (old.bytes != c.bytes)
      return testing::AssertionFailure() << describe() << ": a gap of C has changed";
    return testing::AssertionSuccess();
  }

private:
  static std::vector<double> lines(const Stored &x, int problem, bool are_rows, int depth,
                                   int added) {
    std::vector<double> all;
    for (int line = 0; line < (are_rows ? x.rows : x.cols); ++line)
      for (int l = 0; l < depth; ++l)
        all.push_back((are_rows ? x(problem, line, l) : x(problem, l, line)) + added);
    return all;
  }

  double activated(double x) const {
    if (activation == MGPU_NO_ACTIVATION || std::isnan(x) || x == HUGE_VAL)
      return x;
    if (activation == MGPU_RELU || x == -HUGE_VAL)
      return std::max(x, 0.0);
    const double inner = std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x);
    return activation == MGPU_SILU ? x / (1 + std::exp(-x)) : x * (1 + std::tanh(inner)) / 2;
  }

  // The bound of docs/low-precision.md.
  std::pair<double, double> range(int p, int i, int j, double sum, double size, double old) const {
    const bool has_product = alpha != 0 && a.cols > 0,
               is_fused = activation != 0 || !a_scale.bytes.empty() || !b_scale.bytes.empty() ||
                          !bias.bytes.empty() || !c_scale.bytes.empty();
    const double factor = has_product ? alpha * a_scale.at(p, i, j, 1) * b_scale.at(p, i, j, 1) : 0;
    const double added = bias.at(p, i, j, 0), x = factor * sum + added + beta * old;
    if (is_integer(a.type) && c.type == MGPU_INT32 && !is_fused) {
      const double whole = std::round(std::clamp(x, -0x1p31, 0x1p31 - 1)) + offset.at(p, i, j, 0);
      return {whole, whole};
    }
    const double terms = std::abs(factor * sum) + std::abs(added) + std::abs(beta * old);
    const bool is_a_copy =
        factor * sum == 0 && beta == 0 && activation == 0 && c_scale.bytes.empty();
    const double scale = c_scale.at(p, i, j, 1), y = scale * activated(x);
    const double error = std::isfinite(x) && (!is_a_copy || sum_error > 0)
                             ? std::abs(scale) * ((activation >= MGPU_GELU ? 1.13 : 1) *
                                                      std::abs(factor) * size * sum_error +
                                                  0x1p-20 * terms)
                             : 0;
    return {rounded(c.type, y - error), rounded(c.type, y + error)};
  }

  std::string describe() const {
    testing::Message text;
    for (const Stored *x : {&a, &b, &c})
      text << x->rows << "x" << x->cols << " of " << x->type
           << (x->by_columns ? " by columns" : " by rows") << " ld " << x->ld << " shift "
           << x->shift << " stride " << x->stride << "; ";
    text << "count " << c.count << " alpha " << alpha << " beta " << beta << " activation "
         << activation << " offsets " << oa << " " << ob << (is_sparse ? " sparse" : "");
    return text.GetString();
  }
};

} // namespace mgpu::test

// The scales, bias and activation of a lane's values, however those lie in C.
#pragma once

#include "kernels/matmul/elements.hpp"

namespace mgpu::matmul_impl {

// Rows x Cols elements, which may reach beyond C. The rows are RowStep apart. The columns come in
// groups of ColRun neighbours, which are col_step apart.
template <int Rows, int Cols, int RowStep = 1, int ColRun = 1> struct Places {
  static constexpr int rows = Rows, cols = Cols;
  const Output &c;
  Offset problem;
  Unsigned first_row, first_col;
  int col_step;

  constexpr int col_offset(int j) const { return j / ColRun * col_step + j % ColRun; }
  constexpr Unsigned row(int i) const { return first_row + i * RowStep; }
  constexpr Unsigned col(int j) const { return first_col + col_offset(j); }
  constexpr bool has_row(int i) const { return i * RowStep < Int(c.rows - first_row); }
  constexpr bool has_col(int j) const { return col_offset(j) < Int(c.cols - first_col); }

  // A Broadcast's values, if it has one for each column, and else `neutral`.
  template <class T>
  MGPU_EARLY_INLINE __device__ void load_cols(const Broadcast<T> &x, T neutral,
                                              T (&to)[Cols]) const {
    const Int count = x.data && x.per_col ? Int(c.cols - first_col) : 0;
    const T *const own = x.data + (problem * x.batch_stride + first_col);
#pragma unroll
    for (int j = 0; j < Cols; ++j)
      to[j] = col_offset(j) < count ? own[col_offset(j)] : neutral;
  }
  // Its values if it has one for each row, or only one.
  template <class T>
  MGPU_EARLY_INLINE __device__ void load_rows(const Broadcast<T> &x, T neutral,
                                              T (&to)[Rows]) const {
    const Int count = x.data && !x.per_col ? Int(c.rows - first_row) : 0;
    const T *const own = x.data + (problem * x.batch_stride + (x.per_row ? first_row : 0));
#pragma unroll
    for (int i = 0; i < Rows; ++i)
      to[i] = i * RowStep < count ? own[x.per_row ? i * RowStep : 0] : neutral;
  }

  template <class Visit> MGPU_EARLY_INLINE __device__ static void for_each(Visit visit) {
#pragma unroll
    for (int j = 0; j < Cols; ++j)
#pragma unroll
      for (int i = 0; i < Rows; ++i)
        visit(j, i);
  }
};

// A Broadcast's values for some rows or some columns, and `neutral` for the others.
template <class T, class At> struct Spread {
  T of_row[At::rows], of_col[At::cols];

  MGPU_EARLY_INLINE __device__ Spread(const At &at, const Broadcast<T> &x, T neutral) {
    at.load_rows(x, neutral, of_row);
    at.load_cols(x, neutral, of_col);
  }
};

// What alpha, the factors' scales and the bias give to some rows, whatever the column.
template <int Rows> class RowTerms {
public:
  template <class At> MGPU_EARLY_INLINE __device__ explicit RowTerms(const At &at) {
    const Output &c = at.c;
    at.load_rows(c.row_scale, 1.0F, factors_);
    at.load_rows(c.bias, 0.0F, biases_);
    one_scale_ = c.col_scale.data && !c.col_scale.per_col ? *c.col_scale.of(at.problem).data : 1;
  }

  template <class At>
  MGPU_EARLY_INLINE __device__ void apply(const At &at, float (&values)[At::cols][Rows]) const {
    const Output &c = at.c;
    At::for_each([&](int j, int i) { values[j][i] *= c.alpha * factors_[i]; });
    if (!c.col_scale.per_col && !c.bias.per_col)
      return At::for_each(
          [&](int j, int i) { values[j][i] = values[j][i] * one_scale_ + biases_[i]; });
    float scales[At::cols], biases[At::cols];
    at.load_cols(c.col_scale, one_scale_, scales);
    at.load_cols(c.bias, 0.0F, biases);
    At::for_each(
        [&](int j, int i) { values[j][i] = values[j][i] * scales[j] + (biases_[i] + biases[j]); });
  }

private:
  float factors_[Rows], biases_[Rows], one_scale_;
};

// SiLU is x / (1 + e^-x). GELU's tanh form is the same with 2 sqrt(2 / pi) (x + 0.044715 x^3) in
// the exponent. The bounds keep infinities from making NaN.
template <int Cols, int Rows>
MGPU_EARLY_INLINE __device__ void activate(Activation activation, float (&values)[Cols][Rows]) {
  using All = Places<Rows, Cols>;
  if (activation == Activation::relu) {
    All::for_each([&](int j, int i) { values[j][i] = max(values[j][i], 0.0F); });
  } else if (activation != Activation::none) {
    const bool is_gelu = activation == Activation::gelu;
    const float linear = is_gelu ? -2.3022082F : -1.44269504F, cubic = is_gelu ? -0.10294324F : 0;
    All::for_each([&](int j, int i) {
      const float x = max(values[j][i], -1e4F), bounded = __builtin_elementwise_min(x, 1e4F);
      values[j][i] = x * logistic_in_base_2(bounded * (linear + cubic * bounded * bounded));
    });
  }
}

} // namespace mgpu::matmul_impl

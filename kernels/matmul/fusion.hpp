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

  constexpr Unsigned row(int i) const { return first_row + i * RowStep; }
  constexpr Unsigned col(int j) const { return first_col + j / ColRun * col_step + j % ColRun; }
  constexpr bool has_row(int i) const { return row(i) < Unsigned(c.rows); }
  constexpr bool has_col(int j) const { return col(j) < Unsigned(c.cols); }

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
    const T *const own = x.data + at.problem * x.batch_stride;
#pragma unroll
    for (int i = 0; i < At::rows; ++i)
      of_row[i] = x.data && !x.per_col && at.has_row(i) ? own[x.per_row ? at.row(i) : 0] : neutral;
#pragma unroll
    for (int j = 0; j < At::cols; ++j)
      of_col[j] = x.data && x.per_col && at.has_col(j) ? own[at.col(j)] : neutral;
  }
};

// Applies alpha too. All loads are issued together.
template <class At>
MGPU_EARLY_INLINE __device__ void scale_and_add_bias(const At &at, float (*values)[At::rows]) {
  const Output &c = at.c;
  const Broadcast<float> &of_a = c.row_scale, &of_b = c.col_scale;
  const Spread<float, At> rows(at, {of_a.data, of_a.batch_stride, of_a.per_row, false}, 1),
      bias(at, c.bias, 0);
  float cols[At::cols];
#pragma unroll
  for (int j = 0; j < At::cols; ++j)
    cols[j] =
        of_b.data && at.has_col(j) ? of_b.of(at.problem).data[of_b.per_col ? at.col(j) : 0] : 1;
  At::for_each([&](int j, int i) {
    values[j][i] = values[j][i] * (c.alpha * rows.of_row[i]) * cols[j] + bias.of_row[i];
  });
  if (c.bias.per_col)
    At::for_each([&](int j, int i) { values[j][i] += bias.of_col[j]; });
}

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

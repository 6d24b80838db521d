// Turns a lane's sums into elements of C. Each choice is made once for a whole patch of them.
#pragma once

#include "kernels/matmul/elements.hpp"

namespace mgpu::matmul_impl {

struct NoCustomStep {};

// Four neighbouring rows in each of Cols columns, `step` apart. It may reach beyond C.
template <int Cols> class Patch {
public:
  using Sums = uint32_t[Cols][4];

  MGPU_EARLY_INLINE __device__ Patch(const Output &c, Offset problem, Unsigned row, Unsigned col,
                                     int step)
      : c_(c), problem_(problem), row_(recomputed(row)), col_(recomputed(col)), step_(step) {}

  // custom(value, row, col) may change each value after the activation. With it, C may be null.
  template <class Custom = NoCustomStep>
  MGPU_EARLY_INLINE __device__ void finish(Sums &sums, Custom custom = {}) const {
    constexpr bool is_custom = !__is_same(Custom, NoCustomStep);
    if (row_ >= Unsigned(c_.rows) || col_ >= Unsigned(c_.cols))
      return;
    if (c_.has_integer_sums)
      add_offset_terms(sums);
    bool is_exact = c_.is_exact();
    if constexpr (is_custom)
      is_exact = is_exact && !custom;
    if (is_exact) {
      finish_exactly(sums);
    } else {
      float values[Cols][4];
      scale(sums, values);
      if (c_.beta != 0)
        add_old(values);
      activate(values);
      if constexpr (is_custom)
        for_each([&](int j, int i) MGPU_EARLY_INLINE {
          if (custom && has_row(i) && has_col(j))
            custom(values[j][i], Int(row_ + i), Int(col_ + j * step_));
        });
      if (c_.c_scale.data) {
        const Spread<float> factors(*this, c_.c_scale, 1);
        for_each([&](int j, int i) { values[j][i] *= factors.of_row[i] * factors.of_col[j]; });
      }
      with_encoder(c_.format, [&](auto codec) MGPU_EARLY_INLINE {
#pragma unroll
        for (int j = 0; j < Cols; ++j)
          codec.encode(values[j], sums[j]);
      });
    }
    if (!is_custom || c_.data)
      with_size(bytes_of(c_.format), [&]<int Bytes>() MGPU_EARLY_INLINE { store<Bytes>(sums); });
  }

private:
  // A Broadcast's values for the patch's rows or its columns, and `neutral` for the others.
  template <class T> struct Spread {
    T of_row[4], of_col[Cols];

    MGPU_EARLY_INLINE __device__ Spread(const Patch &patch, const Broadcast<T> &x, T neutral) {
      const T *const own = x.data + patch.problem_ * x.batch_stride;
#pragma unroll
      for (int i = 0; i < 4; ++i)
        of_row[i] = x.data && !x.per_col && patch.has_row(i) ? own[x.per_row ? patch.row_ + i : 0]
                                                             : neutral;
#pragma unroll
      for (int j = 0; j < Cols; ++j)
        of_col[j] =
            x.data && x.per_col && patch.has_col(j) ? own[patch.col_ + j * patch.step_] : neutral;
    }
  };

  constexpr bool has_row(int i) const { return row_ + i < Unsigned(c_.rows); }
  constexpr bool has_col(int j) const { return col_ + j * step_ < Unsigned(c_.cols); }

  template <class Visit> MGPU_EARLY_INLINE __device__ static void for_each(Visit visit) {
#pragma unroll
    for (int j = 0; j < Cols; ++j)
#pragma unroll
      for (int i = 0; i < 4; ++i)
        visit(j, i);
  }

  MGPU_EARLY_INLINE __device__ void add_offset_terms(Sums &sums) const {
    const OffsetTerms &terms = c_.terms;
    if (terms.a == 0 && terms.b == 0)
      return;
    const Spread<uint32_t> rows(*this, {terms.row_sums, int(c_.rows), true, false}, 0),
        cols(*this, {terms.col_sums, int(c_.cols), false, true}, 0);
    for_each([&](int j, int i) {
      sums[j][i] += (terms.b * rows.of_row[i] + terms.constant) + terms.a * cols.of_col[j];
    });
  }

  // Ties round away from 0, as in oneMKL.
  MGPU_EARLY_INLINE __device__ void finish_exactly(Sums &sums) const {
    if (c_.alpha != 1 || c_.beta != 0) {
      Sums old = {};
      if (c_.beta != 0)
        load<4>(old);
      for_each([&](int j, int i) {
        const double x = double(c_.alpha) * int(sums[j][i]) + double(c_.beta) * int(old[j][i]);
        const double bounded = min(max(x, -0x1p31), 0x1p31 - 1);
        sums[j][i] = x == x ? int(bounded + __builtin_copysign(0.5, bounded)) : 0;
      });
    }
    if (c_.offset.data) {
      const Spread<int32_t> offsets(*this, c_.offset, 0);
      for_each([&](int j, int i) { sums[j][i] += offsets.of_row[i] + offsets.of_col[j]; });
    }
  }

  MGPU_EARLY_INLINE __device__ void scale(const Sums &sums, float (&values)[Cols][4]) const {
    if (c_.has_integer_sums)
      for_each([&](int j, int i) { values[j][i] = float(int(sums[j][i])); });
    else
      for_each([&](int j, int i) { values[j][i] = as_float(sums[j][i]); });
    if (!c_.has_vectors()) {
      if (c_.alpha != 1)
        for_each([&](int j, int i) { values[j][i] *= c_.alpha; });
      return;
    }
    // All loads are issued together.
    const Broadcast<float> &of_a = c_.row_scale, &of_b = c_.col_scale;
    const Spread<float> rows(*this, {of_a.data, of_a.batch_stride, of_a.per_row, false}, 1),
        bias(*this, c_.bias, 0);
    float cols[Cols];
#pragma unroll
    for (int j = 0; j < Cols; ++j)
      cols[j] =
          of_b.data && has_col(j) ? of_b.of(problem_).data[of_b.per_col ? col_ + j * step_ : 0] : 1;
    for_each([&](int j, int i) {
      values[j][i] = values[j][i] * (c_.alpha * rows.of_row[i]) * cols[j] + bias.of_row[i];
    });
    if (c_.bias.per_col)
      for_each([&](int j, int i) { values[j][i] += bias.of_col[j]; });
  }

  MGPU_EARLY_INLINE __device__ void add_old(float (&values)[Cols][4]) const {
    Sums old = {};
    with_size(bytes_of(c_.format), [&]<int Bytes>() MGPU_EARLY_INLINE { load<Bytes>(old); });
    with_codec(c_.format, [&]<class Codec>(Codec codec) MGPU_EARLY_INLINE {
      for_each([&](int j, int i) {
        values[j][i] += c_.beta * codec.decode(code_in<Codec::bytes>(old[j], i));
      });
    });
  }

  // SiLU is x / (1 + e^-x). GELU's tanh form is the same with 2 sqrt(2 / pi) (x + 0.044715 x^3) in
  // the exponent. The bounds keep infinities from making NaN.
  MGPU_EARLY_INLINE __device__ void activate(float (&values)[Cols][4]) const {
    if (c_.activation == Activation::relu) {
      for_each([&](int j, int i) { values[j][i] = max(values[j][i], 0.0F); });
    } else if (c_.activation != Activation::none) {
      const bool is_gelu = c_.activation == Activation::gelu;
      const float linear = is_gelu ? -2.3022082F : -1.44269504F, cubic = is_gelu ? -0.10294324F : 0;
      for_each([&](int j, int i) {
        const float x = max(values[j][i], -1e4F), bounded = __builtin_elementwise_min(x, 1e4F);
        values[j][i] = x * logistic_in_base_2(bounded * (linear + cubic * bounded * bounded));
      });
    }
  }

  // Calls whole(j, address) for each column if its run can move as one, or else single(j, i, ...).
  template <int Bytes, class Whole, class Single>
  MGPU_EARLY_INLINE __device__ void access(Whole whole, Single single) const {
    char *const first = c_.data + (problem_ * c_.batch_stride + Offset(row_) * c_.row_stride +
                                   Offset(col_) * c_.col_stride);
    const Offset pitch = step_ * c_.col_stride;
    if (c_.row_stride == Bytes && has_row(3) &&
        ((uintptr_t(first) | pitch) & (4 * Bytes - 1)) == 0) {
#pragma unroll
      for (int j = 0; j < Cols; ++j)
        if (has_col(j))
          whole(j, first + j * pitch);
    } else {
      for_each([&](int j, int i) {
        if (has_row(i) && has_col(j))
          single(j, i, first + j * pitch + i * c_.row_stride);
      });
    }
  }

  template <int Bytes> MGPU_EARLY_INLINE __device__ void load(Sums &zeroed) const {
    access<Bytes>([&](int j, const char *from) { Words<Bytes>::load(from, zeroed[j]); },
                  [&](int j, int i, const char *from) {
                    zeroed[j][i * Bytes / 4] |= load_code<Bytes>(from) << (i * Bytes % 4 * 8);
                  });
  }

  template <int Bytes> MGPU_EARLY_INLINE __device__ void store(const Sums &packed) const {
    access<Bytes>(
        [&](int j, char *to) { Words<Bytes>::store(to, packed[j]); },
        [&](int j, int i, char *to) { store_code<Bytes>(to, code_in<Bytes>(packed[j], i)); });
  }

  const Output &c_;
  Offset problem_;
  Unsigned row_, col_;
  int step_;
};

} // namespace mgpu::matmul_impl

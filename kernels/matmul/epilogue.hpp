// Turns a lane's sums into elements of C. Each choice is made once for a whole patch of them.
#pragma once

#include "kernels/matmul/fusion.hpp"

namespace mgpu::matmul_impl {

struct NoCustomStep {};

// Four neighbouring rows in each of Cols columns, `step` apart. It may reach beyond C.
template <int Cols> class Patch {
  using At = Places<4, Cols>;

public:
  using Sums = uint32_t[Cols][4];

  MGPU_EARLY_INLINE __device__ Patch(const Output &c, Offset problem, Unsigned row, Unsigned col,
                                     int step)
      : c_(c), at_{c, problem, recomputed(row), recomputed(col), step} {}

  // custom(value, row, col) may change each value after the activation. With it, C may be null.
  template <class Custom = NoCustomStep>
  MGPU_EARLY_INLINE __device__ void finish(Sums &sums, Custom custom = {}) const {
    constexpr bool is_custom = !__is_same(Custom, NoCustomStep);
    if (!at_.has_row(0) || !at_.has_col(0))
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
      activate(c_.activation, values);
      if constexpr (is_custom)
        At::for_each([&](int j, int i) MGPU_EARLY_INLINE {
          if (custom && at_.has_row(i) && at_.has_col(j))
            custom(values[j][i], Int(at_.row(i)), Int(at_.col(j)));
        });
      if (c_.c_scale.data) {
        const Spread<float, At> factors(at_, c_.c_scale, 1);
        At::for_each([&](int j, int i) { values[j][i] *= factors.of_row[i] * factors.of_col[j]; });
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

  // The same for an output that is_plain, in far fewer instructions.
  MGPU_EARLY_INLINE __device__ void finish_plainly(Sums &sums) const {
    if (!is_16_bit(c_.format)) {
      if (c_.alpha != 1)
        At::for_each([&](int j, int i) { sums[j][i] = as_bits(c_.alpha * as_float(sums[j][i])); });
      return store<4>(sums);
    }
    const auto encode = [&](auto codec) MGPU_EARLY_INLINE {
#pragma unroll
      for (uint32_t *run : sums) {
        const float values[] = {c_.alpha * as_float(run[0]), c_.alpha * as_float(run[1]),
                                c_.alpha * as_float(run[2]), c_.alpha * as_float(run[3])};
        codec.encode(values, run);
      }
    };
    c_.format == Format::half ? encode(PairCodec<true>{}) : encode(PairCodec<false>{});
    store<2>(sums);
  }

private:
  MGPU_EARLY_INLINE __device__ void add_offset_terms(Sums &sums) const {
    const OffsetTerms &terms = c_.terms;
    if (terms.is_empty())
      return;
    const Spread<uint32_t, At> rows(at_, {terms.row_sums, int(c_.rows), true, false}, 0),
        cols(at_, {terms.col_sums, int(c_.cols), false, true}, 0);
    At::for_each([&](int j, int i) {
      sums[j][i] += (terms.b * rows.of_row[i] + terms.constant) + terms.a * cols.of_col[j];
    });
  }

  // Ties round away from 0, as in oneMKL.
  MGPU_EARLY_INLINE __device__ void finish_exactly(Sums &sums) const {
    if (c_.alpha != 1 || c_.beta != 0) {
      Sums old = {};
      if (c_.beta != 0)
        load<4>(old);
      At::for_each([&](int j, int i) {
        const double x = double(c_.alpha) * int(sums[j][i]) + double(c_.beta) * int(old[j][i]);
        const double bounded = min(max(x, -0x1p31), 0x1p31 - 1);
        sums[j][i] = x == x ? int(bounded + __builtin_copysign(0.5, bounded)) : 0;
      });
    }
    if (c_.offset.data) {
      const Spread<int32_t, At> offsets(at_, c_.offset, 0);
      At::for_each([&](int j, int i) { sums[j][i] += offsets.of_row[i] + offsets.of_col[j]; });
    }
  }

  MGPU_EARLY_INLINE __device__ void scale(const Sums &sums, float (&values)[Cols][4]) const {
    if (c_.has_integer_sums)
      At::for_each([&](int j, int i) { values[j][i] = float(int(sums[j][i])); });
    else
      At::for_each([&](int j, int i) { values[j][i] = as_float(sums[j][i]); });
    if (c_.has_vectors())
      RowTerms<4>(at_).apply(at_, values);
    else if (c_.alpha != 1)
      At::for_each([&](int j, int i) { values[j][i] *= c_.alpha; });
  }

  MGPU_EARLY_INLINE __device__ void add_old(float (&values)[Cols][4]) const {
    Sums old = {};
    with_size(bytes_of(c_.format), [&]<int Bytes>() MGPU_EARLY_INLINE { load<Bytes>(old); });
    with_codec(c_.format, [&]<class Codec>(Codec codec) MGPU_EARLY_INLINE {
      At::for_each([&](int j, int i) {
        values[j][i] += c_.beta * codec.decode(code_in<Codec::bytes>(old[j], i));
      });
    });
  }

  // Calls whole(j, address) for each column if its run can move as one, or else single(j, i, ...).
  template <int Bytes, class Whole, class Single>
  MGPU_EARLY_INLINE __device__ void access(Whole whole, Single single) const {
    char *const first =
        c_.data + (at_.problem * c_.batch_stride + Offset(at_.row(0)) * c_.row_stride +
                   Offset(at_.col(0)) * c_.col_stride);
    const Offset pitch = at_.col_step * c_.col_stride;
    if (c_.row_stride == Bytes && at_.has_row(3) &&
        ((uintptr_t(first) | pitch) & (4 * Bytes - 1)) == 0) {
#pragma unroll
      for (int j = 0; j < Cols; ++j)
        if (at_.has_col(j))
          whole(j, first + j * pitch);
    } else {
      At::for_each([&](int j, int i) {
        if (at_.has_row(i) && at_.has_col(j))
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
  At at_;
};

} // namespace mgpu::matmul_impl

// A strided batch of low-precision products, with a fused epilogue. The formats are values and not
// types, so that one kernel serves them all. In a user's kernel, the link folds them.
#pragma once

#include "backends/core/formats.hpp"
#include "kernels/operation/operation.hpp"

namespace mgpu {

// The contiguous dimension of an operand: K-major, or M- or N-major. A compressed one is 2:4
// sparse, in the tiles of sparse24/tile.hpp.
// LLVM 19 would load two neighbouring bytes of a kernel's arguments through the stack.
enum class Packing : uint16_t { // NOLINT(performance-enum-size)
  by_depth,
  by_span,
  compressed
};

// A or the transpose of B: a line for each row or column of C. Strides are in bytes.
struct Factor {
  const char *data;
  Offset ld, batch_stride; // if compressed, ld is from one row of tiles to the next
  Format format;
  Packing packing;
  int16_t offset = 0;     // is added to each element, for integers
  bool is_padded = false; // with zeros, up to whole chunks

  constexpr int bytes() const { return bytes_of(format); }
  constexpr bool by_depth() const { return packing == Packing::by_depth; }
  constexpr bool is_compressed() const { return packing == Packing::compressed; }
  constexpr Offset line_stride() const { return by_depth() ? ld : bytes(); }
  constexpr Offset depth_stride() const { return by_depth() ? bytes() : ld; }
  constexpr bool is_aligned() const {
    return (__builtin_bit_cast(uintptr_t, data) | ld | batch_stride) % 16 == 0;
  }
  // Whether it consists of whole, aligned chunks of 16 bytes.
  constexpr bool is_in_chunks(Int lines, Int depth) const {
    return is_compressed() || is_padded ||
           (is_aligned() && Offset(by_depth() ? depth : lines) * bytes() % 16 == 0);
  }
  constexpr Factor of(Offset problem) const {
    Factor own = *this;
    own.data += problem * batch_stride;
    return own;
  }
};

// One value for all of C, or one for each row or column. Its data is null if there is none.
template <class T> struct Broadcast {
  const T *data = nullptr;
  int batch_stride = 0;
  bool per_row = false, per_col = false;

  constexpr Broadcast of(Offset problem) const {
    return {data ? data + problem * batch_stride : nullptr, batch_stride, per_row, per_col};
  }
  constexpr Broadcast transposed() const { return {data, batch_stride, per_col, per_row}; }
};

// What the factors' offsets add to each sum: (A + a)(B + b) = AB + b A 1 + a 1 B + a b k.
struct OffsetTerms {
  const uint32_t *row_sums = nullptr, *col_sums = nullptr; // of A and B, for each problem in turn
  int16_t a = 0, b = 0;
  uint32_t constant = 0;

  constexpr bool is_empty() const { return a == 0 && b == 0; }
};

// The values are those of mgpu/matmul_types.h.
enum class Activation : uint8_t { none, relu, gelu, silu };

// c = c_scale * activation(alpha * row_scale * col_scale * sum + bias + beta * c), in float. An
// exact one is round(alpha * sum + beta * c) + offset, in double. Where beta is 0, c is not read.
struct Output {
  char *data;
  Offset row_stride, col_stride, batch_stride; // in bytes
  Int rows, cols;
  float alpha = 1, beta = 0;
  Format format;
  bool has_integer_sums;
  Activation activation = Activation::none;
  Broadcast<float> row_scale = {}, col_scale = {}, bias = {}, c_scale = {};
  Broadcast<int32_t> offset = {};
  OffsetTerms terms = {};

  constexpr bool is_by_columns() const { return row_stride == bytes_of(format); }
  constexpr bool has_vectors() const { return row_scale.data || col_scale.data || bias.data; }
  constexpr bool is_fused() const {
    return has_vectors() || c_scale.data || activation != Activation::none;
  }
  constexpr bool is_exact() const {
    return has_integer_sums && format == Format::int32 && !is_fused();
  }

  // It needs nothing beyond the sums, their scales, the bias and the activation.
  constexpr bool is_from_sums_alone() const {
    const bool is_of_floats = is_16_bit(format) || format == Format::float32;
    return beta == 0 && !c_scale.data && !offset.data && terms.is_empty() &&
           (is_of_floats || (is_exact() && alpha == 1));
  }
  // It is alpha times float sums, or integer sums as they are.
  constexpr bool is_plain() const {
    return is_from_sums_alone() && !is_fused() && has_integer_sums == is_exact();
  }

  constexpr Output transposed() const {
    Output own = *this;
    own.row_stride = col_stride, own.col_stride = row_stride, own.rows = cols, own.cols = rows;
    own.row_scale = col_scale.transposed(), own.col_scale = row_scale.transposed();
    own.bias = bias.transposed(), own.c_scale = c_scale.transposed();
    own.offset = offset.transposed();
    own.terms = {terms.col_sums, terms.row_sums, terms.b, terms.a, terms.constant};
    return own;
  }
};

// Where alpha is 0, the depth is 0 too, and the factors and their scales are not read.
struct Matmul {
  Factor a, b;
  Int depth, count;
  Output c;

  constexpr bool has_offsets() const { return a.offset != 0 || b.offset != 0; }
  constexpr bool changes_nothing() const {
    return c.rows == 0 || c.cols == 0 || count == 0 ||
           (depth == 0 && c.beta == 1 && !c.is_fused() && !c.offset.data);
  }
  constexpr Matmul transposed() const { return {b, a, depth, count, c.transposed()}; }

  // Problems `first` to first + size - 1.
  constexpr Matmul slice(Offset first, Int size) const {
    Matmul own = {a.of(first), b.of(first), depth, size, c};
    own.c.data += first * c.batch_stride;
    own.c.row_scale = c.row_scale.of(first), own.c.col_scale = c.col_scale.of(first);
    own.c.bias = c.bias.of(first), own.c.c_scale = c.c_scale.of(first);
    own.c.terms.row_sums += c.terms.row_sums ? first * c.rows : 0;
    own.c.terms.col_sums += c.terms.col_sums ? first * c.cols : 0;
    return own;
  }
};

} // namespace mgpu

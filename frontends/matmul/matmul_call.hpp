// The arguments of any low-precision product. frontends/call/arguments.hpp lists a call's members.
#pragma once

#include "frontends/call/arguments.hpp"
#include "frontends/call/batch_call.hpp"
#include "frontends/include/mgpu/matmul_types.h"
#include "kernels/matmul/matmul.hpp"
#include "kernels/matmul/sparse24/tile.hpp"

namespace mgpu {

constexpr bool is_type(int type) { return type >= MGPU_FLOAT && type <= MGPU_INT32; }
constexpr bool is_factors_type(int type) { return type > MGPU_FLOAT && type < MGPU_INT32; }
constexpr bool can_be_sparse(int type) { return is_factors_type(type) && type != MGPU_TF32; }
constexpr bool go_together(Format a, Format b) {
  return a == b || (is_fp8(a) && is_fp8(b)) || (is_byte_integer(a) && is_byte_integer(b));
}

MGPU_EARLY_INLINE constexpr Factor factor_of(const void *data, int type, bool by_depth, Int ld,
                                             Int stride = 0) {
  const Offset bytes = bytes_of(Format(type));
  return {static_cast<const char *>(data), ld * bytes, stride * bytes, Format(type),
          by_depth ? Packing::by_depth : Packing::by_span};
}

struct MatmulCall {
  static constexpr Yields yields = Yields::nothing;
  // CBLAS_OFFSET. A row of offsets has one for each column.
  static constexpr int row_of_offsets = 171, column_of_offsets = 172, one_offset = 173;

  Layout layout;
  Transpose transa = Transpose::none, transb;
  Int m, n, k, lda = 0, ldb, ldc, stride_a = 0, stride_b = 0, stride_c = 0, batch_size = 1;
  float alpha, beta;
  const void *a, *b;
  void *c;
  int a_type, b_type, c_type;
  const mgpu_fusion *fusion = nullptr;
  int offsetc = one_offset;
  char oa = 0, ob = 0;
  const int *oc = nullptr;
  bool is_compressed = false;

  // The positions of the arguments that the public name has.
  struct {
    int8_t layout, transa, transb, offsetc, m, n, k, a, a_type, lda, stride_a, b_type, ldb,
        stride_b, c, c_type, ldc, stride_c, batch_size, fusion, oc;
  } at = {};

  constexpr General shape_of_a() const { return {layout, lda, m, k, transa}; }
  constexpr General shape_of_b() const { return {layout, ldb, k, n, transb}; }
  constexpr General shape_of_c() const { return {layout, ldc, m, n}; }

  MGPU_EARLY_INLINE constexpr bool has_good_a_type() const {
    return is_compressed ? can_be_sparse(a_type) : is_factors_type(a_type);
  }
  MGPU_EARLY_INLINE constexpr bool has_good_b_type() const {
    return is_type(b_type) && go_together(Format(a_type), Format(b_type));
  }
  MGPU_EARLY_INLINE constexpr bool has_good_fusion() const {
    const auto is_good = [](const mgpu_values &x, int wrong_way) {
      return !x.data || (unsigned(x.per) <= MGPU_PER_COLUMN && x.per != wrong_way && x.stride >= 0);
    };
    return !fusion || (is_good(fusion->a_scale, MGPU_PER_COLUMN) &&
                       is_good(fusion->b_scale, MGPU_PER_ROW) && is_good(fusion->bias, -1) &&
                       is_good(fusion->c_scale, -1) && unsigned(fusion->activation) <= MGPU_SILU);
  }

  MGPU_EARLY_INLINE auto checks() const {
    return checks_of(
        {{at.layout, is_valid(layout)},
         {at.transa, is_valid(transa)},
         {at.transb, is_valid(transb)},
         {at.offsetc, offsetc >= row_of_offsets && offsetc <= one_offset},
         {at.m, m >= 0},
         {at.n, n >= 0},
         {at.k, k >= 0},
         {at.a, !is_compressed || uintptr_t(a) % 16 == 0},
         {at.a_type, has_good_a_type()},
         {at.lda, is_compressed || holds(lda, shape_of_a().line_length())},
         {at.stride_a, stride_a >= 0},
         {at.b_type, has_good_b_type()},
         {at.ldb, holds(ldb, shape_of_b().line_length())},
         {at.stride_b, stride_b >= 0},
         {at.c_type, is_type(c_type)},
         {at.ldc, holds(ldc, shape_of_c().line_length())},
         {at.stride_c, at.stride_c == 0 || keeps_apart(shape_of_c().view(static_cast<char *>(c)),
                                                       stride_c, batch_size)},
         {at.batch_size, batch_size >= 0},
         {at.fusion, has_good_fusion()}});
  }

  constexpr Int order() const { return max(max(m, n), k); }
  constexpr double multiply_adds() const { return alpha == 0 ? 0 : double(m) * n * k * batch_size; }

  // With C by columns.
  MGPU_EARLY_INLINE Matmul operation() const {
    const Int depth = alpha == 0 ? 0 : k;
    Matmul op = {factor_of(a, a_type, !shape_of_a().is_by_columns(), lda, stride_a),
                 factor_of(b, b_type, shape_of_b().is_by_columns(), ldb, stride_b), depth,
                 batch_size, output(depth)};
    op.a.offset = int8_t(oa), op.b.offset = int8_t(ob); // NOLINT(*-signed-char-misuse)
    if (is_compressed)
      op.a.packing = Packing::compressed, op.a.ld = CompressedTile{op.a.bytes()}.row_bytes(k);
    return layout == Layout::col_major ? op : op.transposed();
  }

  template <class Visit> MGPU_EARLY_INLINE void for_each_array(Visit visit) const {
    const auto visit_any = [&](const char *name, const void *array) {
      if (array)
        visit(name, array);
    };
    const mgpu_fusion own = fusion ? *fusion : mgpu_fusion{};
    if (multiply_adds() > 0) {
      visit("a", a), visit("b", b);
      visit_any("a_scale", own.a_scale.data), visit_any("b_scale", own.b_scale.data);
    }
    if (m > 0 && n > 0 && batch_size > 0) {
      visit("c", c), visit_any("oc", oc);
      visit_any("bias", own.bias.data), visit_any("c_scale", own.c_scale.data);
    }
  }
  template <class Visit> MGPU_EARLY_INLINE void for_each_output(Visit visit) const {
    visit(static_cast<char *>(c), shape_of_c().length() * bytes_of(Format(c_type)));
  }

private:
  MGPU_EARLY_INLINE Output output(Int depth) const {
    const auto broadcast = [](const mgpu_values &x) -> Broadcast<float> {
      return {x.data, x.stride, x.data && x.per == MGPU_PER_ROW,
              x.data && x.per == MGPU_PER_COLUMN};
    };
    const mgpu_fusion own = fusion ? *fusion : mgpu_fusion{};
    const Offset bytes = bytes_of(Format(c_type)), ld = ldc * bytes;
    const bool by_columns = layout == Layout::col_major;
    return {static_cast<char *>(c),
            by_columns ? bytes : ld,
            by_columns ? ld : bytes,
            stride_c * bytes,
            m,
            n,
            depth == 0 ? 0 : alpha, // which keeps even an infinite one out of the result
            beta,
            Format(c_type),
            is_byte_integer(Format(a_type)),
            Activation(own.activation),
            broadcast(depth == 0 ? mgpu_values{} : own.a_scale),
            broadcast(depth == 0 ? mgpu_values{} : own.b_scale),
            broadcast(own.bias),
            broadcast(own.c_scale),
            {oc, 0, offsetc == column_of_offsets, offsetc == row_of_offsets}};
  }
};

} // namespace mgpu

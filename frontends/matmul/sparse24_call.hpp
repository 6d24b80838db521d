// The arguments of a call that prunes, checks or compresses. See frontends/call/arguments.hpp.
#pragma once

#include "frontends/matmul/matmul_call.hpp"
#include "kernels/matmul/sparse24/sparse24.hpp"

namespace mgpu {

struct Sparse24Call {
  static constexpr Yields yields = Yields::info;

  Sparse24::Job job;
  Layout layout;
  Transpose trans;
  Int m, k, lda;
  const void *a;
  int a_type;
  void *compressed = nullptr;

  struct {
    int8_t layout, trans, m, k, a, a_type, lda, compressed;
  } at = {};

  constexpr General shape_of_a() const { return {layout, lda, m, k, trans}; }

  auto checks() const {
    return checks_of(
        {{at.layout, is_valid(layout)},
         {at.trans, is_valid(trans)},
         {at.m, m >= 0},
         {at.k, k >= 0},
         {at.a_type, can_be_sparse(a_type)},
         {at.lda, holds(lda, shape_of_a().line_length())},
         {at.compressed, uintptr_t(compressed) % 16 == 0 && (compressed || m == 0 || k == 0)}});
  }

  constexpr double multiply_adds() const { return double(m) * k; }
  Sparse24 operation() const {
    return {job, factor_of(a, a_type, !shape_of_a().is_by_columns(), lda), m, k,
            static_cast<char *>(compressed)};
  }

  template <class Visit> void for_each_array(Visit visit) const {
    if (multiply_adds() > 0)
      visit("a", a);
    if (multiply_adds() > 0 && compressed)
      visit("compressed", compressed);
  }
};

} // namespace mgpu

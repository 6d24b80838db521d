#pragma once

#include "kernels/blas/gemm/gemm_trapezoid.hpp"
#include "kernels/blas/level2/gemv.hpp"

namespace mgpu::gemm_impl {

// If the product or its transpose is a gemv, this calls use(gemv) and returns true. A gemv's x
// cannot be conjugated.
template <class T> bool with_gemv(const TrapezoidGemm<T> &given, auto use) {
  for (const TrapezoidGemm<T> both[] = {given, given.transposed()};
       const TrapezoidGemm<T> &product : both)
    if (const Gemm<T> &op = product.op; op.c.cols == 1 && op.depth() > 0 &&
                                        product.changes(op.c.rows - 1, 0) &&
                                        !(is_complex<T> && op.b.conjugated)) {
      use(Gemv<T>{op.alpha, whole(op.a), Symmetry::none, op.b.column(0), op.beta, op.c.column(0)});
      return true;
    }
  return false;
}

} // namespace mgpu::gemm_impl

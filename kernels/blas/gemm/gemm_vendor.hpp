#pragma once

#include "kernels/auxiliary/vendor.hpp"
#include "kernels/blas/gemm/gemm.hpp"

namespace mgpu {
namespace gemm_impl {

template <class T> Transpose stored_transposition(const Matrix<const T> &operand) {
  if (is_complex<T> && operand.conjugated)
    return Transpose::conjugate;
  return is_by_columns(operand) ? Transpose::none : Transpose::plain;
}

} // namespace gemm_impl

template <class T>
void delegate(Queue &queue, VendorLibraries &vendor, const Gemm<T> &given, Int * /*info*/) {
  if (given.c.empty() || given.depth() == 0)
    return enqueue(queue, given);
  const Gemm<T> op = is_by_columns(given.c) ? given : given.transposed();
  const Transpose of_a = gemm_impl::stored_transposition(op.a),
                  of_b = gemm_impl::stored_transposition(op.b);
  const Staged<T> a(queue, apply(of_a, op.a)), b(queue, apply(of_b, op.b));
  const VendorScalar<T> alpha{op.alpha};
  update_output(queue, op.beta, op.c, [&](const void *beta, VendorMatrix c) {
    vendor.gemm(precision_letter<T>, op.c.rows, op.c.cols, op.depth(), &alpha, a.matrix(of_a),
                b.matrix(of_b), beta, c);
  });
}

} // namespace mgpu

#pragma once

#include "kernels/sparse/csrmv.hpp"
#include "kernels/vendor.hpp"

namespace mgpu {

template <class T>
void delegate(Queue &queue, VendorLibraries &vendor, const Csrmv<T> &op, Int * /*info*/) {
  const CsrMatrix<T> &a = op.a;
  if (a.entries == 0 || a.entries > Offset(a.rows) * a.cols) // which repeated columns allow
    return enqueue(queue, op);
  const bool plain = op.transpose == Transpose::none;
  const Transpose transpose = plain || is_complex<T> ? op.transpose : Transpose::plain;
  const Staged<T> values(queue, as_column(a.values, a.entries));
  const Staged<T> x(queue, as_column(op.x, plain ? a.cols : a.rows));
  const VendorScalar<T> alpha{op.alpha};
  update_output(queue, op.beta, as_column(op.y, op.y_length()),
                [&](const void *beta, VendorMatrix y) {
                  vendor.csrmv(precision_letter<T>, &alpha,
                               {a.rows, a.cols, a.entries, a.base, values.matrix().data,
                                a.row_starts, a.columns, int(transpose)},
                               x.matrix().data, beta, const_cast<void *>(y.data));
                });
}

} // namespace mgpu

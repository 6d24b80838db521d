#pragma once

#include "kernels/auxiliary/vendor.hpp"
#include "kernels/sparse/spmv/csrmv.hpp"

namespace mgpu {

template <class T>
void delegate(Queue &queue, VendorLibraries &vendor, const Csrmv<T> &csrmv, Int * /*info*/) {
  const Spmm<T> &op = csrmv.product;
  const Pattern &a = op.a.pattern;
  const auto *starts = static_cast<const Int *>(a.starts.data);
  // The vendors allow no more entries than elements, and cuSPARSE none before the first row.
  if (!op.has_product() || a.starts.is_wide || a.entries > Offset(a.rows) * a.cols ||
      (!is_amd(queue.gpu) && queue.read(starts) != a.starts.base))
    return enqueue(queue, csrmv);
  const Transpose transpose =
      op.transpose == Transpose::none || is_complex<T> ? op.transpose : Transpose::plain;
  const Staged<T> values(queue, as_column(op.a.values, Int(a.entries)));
  const Staged<T> x(queue, as_column(op.x.data, op.x.rows));
  const VendorScalar<T> alpha{op.alpha};
  update_output(queue, op.beta, as_column(op.y.data, op.y.rows),
                [&](const void *beta, VendorMatrix y) {
                  vendor.csrmv(precision_letter<T>, &alpha,
                               {a.rows, a.cols, Int(a.entries), a.starts.base, values.matrix().data,
                                starts, static_cast<const Int *>(a.columns.data), int(transpose)},
                               x.matrix().data, beta, const_cast<void *>(y.data));
                });
}

} // namespace mgpu

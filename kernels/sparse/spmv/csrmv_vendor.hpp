// csrmv by the vendor's library. What that would get wrong is left to the native kernels.
#pragma once

#include "backends/launch/queue.hpp"
#include "backends/launch/vendor_libraries.hpp"
#include "kernels/auxiliary/find_extremes.hpp"
#include "kernels/sparse/spmv/csrmv.hpp"

namespace mgpu {

// Returns whether the vendor has computed. It may wait for the stream.
template <class T> bool delegate(Queue &queue, VendorLibraries &vendor, const Csrmv<T> &csrmv) {
  const Spmm<T> &op = csrmv.product;
  const Pattern &a = op.a.pattern;
  const auto *starts = static_cast<const Int *>(a.starts.data);
  const uintptr_t addresses = uintptr_t(op.a.values) | uintptr_t(op.x.data) | uintptr_t(op.y.data);
  // The vendors allow no more entries than elements, and cuSPARSE none before the first row.
  if (csrmv.plan || !op.has_product() || a.starts.is_wide || a.entries > Offset(a.rows) * a.cols ||
      addresses % sizeof(T) != 0 || (!is_amd(queue.gpu) && queue.read(starts) != a.starts.base))
    return false;
  if (is_complex<T> && op.beta == T(1)) { // by which the vendors turn an infinity into NaN
    const Workspace<Int> found(queue, 1);
    enqueue(queue, FindExtremes<T>{whole<const T>(op.y), found.data()});
    if (queue.read(found.data()) != 0)
      return false;
  }
  const Transpose transpose =
      op.transpose == Transpose::none || is_complex<T> ? op.transpose : Transpose::plain;
  alignas(16) const T alpha = op.alpha, beta = op.beta;
  vendor.csrmv(precision_letter<T>, &alpha,
               {a.rows, a.cols, Int(a.entries), a.starts.base, op.a.values, starts,
                static_cast<const Int *>(a.columns.data), int(transpose)},
               op.x.data, &beta, op.y.data);
  return true;
}

} // namespace mgpu

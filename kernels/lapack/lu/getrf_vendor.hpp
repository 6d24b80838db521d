#pragma once

#include "kernels/auxiliary/vendor.hpp"
#include "kernels/lapack/lu/getrf.hpp"

namespace mgpu {

template <class T>
void delegate(Queue &queue, VendorLibraries &vendor, const Getrf<T> &op, Int *info) {
  if (op.a.empty() || has_extreme_values<T>(queue, op.a))
    return enqueue(queue, op, info);
  const Staged<T> a(queue, op.a);
  vendor.getrf(precision_letter<T>, op.a.rows, op.a.cols, a.matrix(), op.pivots, info);
  a.write_back(op.a);
}

} // namespace mgpu

#pragma once

#include "kernels/auxiliary/vendor.hpp"
#include "kernels/lapack/lu/getrs.hpp"

namespace mgpu {

template <class T>
void delegate(Queue &queue, VendorLibraries &vendor, const Getrs<T> &op, Int * /*info*/) {
  const Matrix<const T> diagonal{op.lu.data, op.lu.rows, 1, op.lu.row_stride + op.lu.col_stride, 0};
  if (op.b.empty() || has_extreme_values(queue, diagonal))
    return enqueue(queue, op);
  const Staged<T> lu(queue, op.lu), b(queue, op.b);
  vendor.getrs(precision_letter<T>, op.b.rows, op.b.cols, lu.matrix(op.transpose), op.pivots,
               b.matrix());
  b.write_back(op.b);
}

} // namespace mgpu

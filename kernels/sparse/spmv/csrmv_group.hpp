// The CSR product by a thread, wave or team.
#pragma once

#include "kernels/sparse/spmv/csr_rows.hpp"

namespace mgpu {
namespace spmv_impl {

using sparse_impl::lanes_per_row, sparse_impl::sum_rows;

template <class I, ThreadGroup Group, class T>
__device__ void gather_rows(const Group &group, const Spmm<T> &op) {
  const CsrRows<T, I> rows{op};
  const int lanes = lanes_per_row(group, op.a.pattern);
  sum_rows(
      group, op.y.rows, lanes,
      [&](Offset row, int lane) {
        return rows.sum(rows.start(row) + lane, rows.start(row + 1), lanes);
      },
      [&](Offset row, T sum) { op.update(op.y.data + row, sum); });
}

} // namespace spmv_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Csrmv<T> &op) {
  if (group.reference || !op.product.gathers())
    return run(group, op.product);
  if (op.product.a.pattern.starts.is_wide)
    spmv_impl::gather_rows<int64_t>(group, op.product);
  else
    spmv_impl::gather_rows<int32_t>(group, op.product);
  group.sync();
  return 0;
}

} // namespace mgpu

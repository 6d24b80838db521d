#pragma once

#include "kernels/sparse/algebra/csrgeam_group.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {

template <class T> void plan(Queue &queue, const Csrgeam<T> &op, Int * /*info*/) {
  sparse_impl::launch_by_rows(queue, algebra_impl::MergeRows<T>{{}, op},
                              op.a.pattern.entries + op.b.pattern.entries, 8);
}

MGPU_ROW_KERNELS(merge, algebra_impl::MergeRows<Scalar>)

} // namespace mgpu

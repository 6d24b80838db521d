#pragma once

#include "kernels/operation/steps.hpp"
#include "kernels/sparse/algebra/sum_pattern_group.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {

MGPU_ROW_KERNELS(count, algebra_impl::CountSum)

inline void plan(Queue &queue, const SumLengths &op, Int *info) {
  sparse_impl::launch_by_rows(queue, algebra_impl::CountSum{{}, op, info},
                              op.a.entries + op.b.entries, 8);
}

} // namespace mgpu

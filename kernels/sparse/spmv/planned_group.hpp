#pragma once

#include "kernels/groups/groups.hpp"
#include "kernels/sparse/spmv/planned.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const PlannedCsrmv<T> &op) {
  return run(group, Csrmv<T>{op.product});
}

} // namespace mgpu
